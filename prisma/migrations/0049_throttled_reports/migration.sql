-- This is no new value of `unit`, because a worker of an older release has words only for posts and signals.
ALTER TABLE throttles ADD COLUMN is_of_reports boolean NOT NULL DEFAULT false;
