ALTER TABLE cards ADD COLUMN run_id text, ADD COLUMN run bigint, ADD COLUMN asked_by_run bigint;

-- A post changes no indexed column of a run that goes on as it was, and the free space keeps its new row on the page.
CREATE TABLE runs (
  id              bigint PRIMARY KEY,
  agent_id        uuid NOT NULL,
  state_since     timestamp(3) NOT NULL,
  started_at      timestamp(3) NOT NULL,
  last_seen_at    timestamp(3) NOT NULL,
  quiet_since     timestamp(3) NOT NULL,
  steps           bigint NOT NULL,
  has_open_ask    boolean NOT NULL,
  is_overdue      boolean NOT NULL,
  fleet           text COLLATE "C" NOT NULL,
  run_id          text COLLATE "C" NOT NULL,
  state           text COLLATE "C" NOT NULL,
  expected_by     timestamp(3),
  check_at        timestamp(3),
  reported_state  text,
  reported_at     timestamp(3),
  expect_again_in integer,
  name            text,
  link            text,
  detail          text,
  folder          text,
  branch          text,
  terminal        text,
  terminal_link   text,
  input_tokens    bigint,
  output_tokens   bigint
) WITH (fillfactor = 80);
CREATE UNIQUE INDEX runs_by_run_id ON runs (run_id, agent_id);
CREATE INDEX runs_by_state ON runs (state, state_since, id);
CREATE INDEX runs_by_fleet ON runs (fleet, state, state_since, id);
CREATE INDEX runs_by_agent ON runs (agent_id, state, state_since, id);
CREATE INDEX runs_to_check ON runs (fleet, check_at) WHERE check_at IS NOT NULL;

CREATE TABLE run_steps (
  run        bigint NOT NULL,
  number     bigint NOT NULL,
  at         timestamp(3) NOT NULL,
  card_id    bigint,
  occurrence bigint,
  kind       text NOT NULL,
  state      text,
  detail     text,
  PRIMARY KEY (run, number)
);

CREATE TABLE run_asks (
  card_id       bigint NOT NULL,
  run           bigint NOT NULL,
  waiting_since timestamp(3) NOT NULL,
  occurrence    bigint NOT NULL,
  is_open       boolean NOT NULL,
  PRIMARY KEY (card_id, run)
);
CREATE INDEX run_asks_by_run ON run_asks (run, is_open, waiting_since, card_id);

CREATE TABLE run_revisions (
  fleet    text COLLATE "C" PRIMARY KEY,
  revision bigint NOT NULL
) WITH (fillfactor = 50);

CREATE TABLE changed_asks (
  card_id   bigint PRIMARY KEY,
  agent_id  uuid NOT NULL,
  after_run bigint NOT NULL,
  due_at    timestamp(3) NOT NULL
);
CREATE INDEX changed_asks_due ON changed_asks (due_at);

-- Records an ask that has ended or come back, if some of its runs have yet to follow it. It is a trigger because a
-- replica of an older release changes cards too, and knows nothing of runs. For a deletion, NEW is null.
CREATE FUNCTION record_changed_ask() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  -- The range and the order force a lookup in the primary key, however small the table was when this was planned.
  INSERT INTO changed_asks SELECT OLD.id, OLD.agent_id, 0, now() AT TIME ZONE 'UTC' FROM run_asks
  WHERE card_id BETWEEN OLD.id AND OLD.id
    AND (NEW.waiting_since IS NULL OR NEW.waiting_since > waiting_since OR is_open <> (NEW.archived_at IS NULL))
  ORDER BY card_id, run LIMIT 1
  ON CONFLICT (card_id) DO UPDATE SET after_run = 0;
  RETURN NULL;
END $$;

CREATE TRIGGER ask_changed AFTER UPDATE OF archived_at, waiting_since ON cards FOR EACH ROW
WHEN (OLD.asked_by_run IS NOT NULL AND (
  (OLD.archived_at IS NULL) <> (NEW.archived_at IS NULL) OR OLD.waiting_since IS DISTINCT FROM NEW.waiting_since))
EXECUTE FUNCTION record_changed_ask();

CREATE TRIGGER ask_deleted AFTER DELETE ON cards FOR EACH ROW
WHEN (OLD.asked_by_run IS NOT NULL)
EXECUTE FUNCTION record_changed_ask();
