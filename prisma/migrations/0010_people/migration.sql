ALTER TABLE sessions ADD COLUMN person jsonb;

CREATE TABLE audit_log (
  id     bigserial PRIMARY KEY,
  at     timestamp(3) NOT NULL,
  by     text NOT NULL,
  action text NOT NULL,
  target text NOT NULL,
  detail jsonb NOT NULL
);
