-- Blocks also serve periods. A worker writes the blocks so far again, and those that an older worker adds.
ALTER TABLE card_blocks ADD COLUMN has_times boolean NOT NULL DEFAULT false;

CREATE TABLE card_block_times (
  block    bigint NOT NULL REFERENCES card_blocks (last_version) ON DELETE CASCADE ON UPDATE CASCADE,
  field    smallint NOT NULL,
  earliest timestamp(3) NOT NULL,
  latest   timestamp(3) NOT NULL,
  bits     bit(2048) NOT NULL,
  times    timestamp(3)[] NOT NULL,
  places   smallint[] NOT NULL,
  PRIMARY KEY (block, field) INCLUDE (earliest, latest)
);
-- A page can search the times of many blocks, and decompressing those would be most of its cost.
ALTER TABLE card_block_times ALTER times SET STORAGE EXTERNAL, ALTER places SET STORAGE EXTERNAL;
