ALTER TABLE cards ADD COLUMN expect_again_in integer, ADD COLUMN expected_by timestamp(3), ADD COLUMN alarm_id bigint;
CREATE INDEX cards_expected ON cards (expected_by) WHERE expected_by IS NOT NULL;

ALTER TABLE agents ADD COLUMN expect_again_in integer, ADD COLUMN expected_by timestamp(3), ADD COLUMN alarm_id bigint;
CREATE INDEX agents_expected ON agents (expected_by) WHERE expected_by IS NOT NULL;
