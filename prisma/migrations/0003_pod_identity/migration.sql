ALTER TABLE agents ADD COLUMN binding text COLLATE "C";
CREATE UNIQUE INDEX agents_binding_key ON agents (binding);
