import { query } from '../test/support/postgres.ts';
import { writeHistory } from './history.ts';

// The worst history for a list with two filters. Nine cards in ten belong to one of two sides, which alternate
// at random. A value of the left side and one of the right are both common, and no index of either helps to
// find the few cards that have both.

export const SIDES = {
  fleet: ['fleet-1', 'fleet-2'],
  agent: ['agent-1', 'agent-2'],
  type: ['left', 'right'],
  source_app: ['left', 'right'],
  tag: ['left', 'right'],
};

/** So many cards, evenly spread, start on the left and cross to the right at their type, source app or tag. */
const CROSSING = 180;

const skew = (count: number): string => `
  CREATE FUNCTION skew() RETURNS trigger LANGUAGE plpgsql AS $$
  DECLARE
    noise bigint := abs(hashint8extended(NEW.id, 1) % 100);
    spacing int := ${Math.floor(count / CROSSING)};
    -- Of the agent, type, source app and tag, how many are on the left.
    lefts int := CASE WHEN NEW.id % spacing = 0 THEN NEW.id / spacing % 3 + 1 WHEN noise < 45 THEN 4 WHEN noise < 90 THEN 0 END;
  BEGIN
    NEW.body := concat(NEW.body, CASE WHEN NEW.category = 'activity' THEN ' Routine.' END,
      CASE WHEN NEW.id <= ${count - 2000} THEN ' Yesterday.' END, CASE WHEN NEW.id <= ${count * 0.6} THEN ' Legacy.' END);
    IF lefts IS NULL OR NEW.fleet = 'rare' THEN RETURN NEW; END IF;
    NEW.agent_id := md5(CASE WHEN lefts > 0 THEN 'agent1' ELSE 'agent2' END)::uuid;
    NEW.fleet := CASE WHEN lefts > 0 THEN 'fleet-1' ELSE 'fleet-2' END;
    NEW.type := CASE WHEN lefts > 1 THEN 'left' ELSE 'right' END;
    NEW.source_app := CASE WHEN lefts > 2 THEN 'left' ELSE 'right' END;
    IF NEW.owner <> 'viewer:rare' THEN NEW.owner := CASE WHEN lefts > 3 THEN 'viewer:left' ELSE 'viewer:right' END; END IF;
    NEW.tags[1] := CASE WHEN lefts > 3 THEN 'left' ELSE 'right' END;
    -- This tag moves from the left side to the right after the first tenth of the history.
    IF (lefts > 0) = (NEW.id <= ${count / 10}) THEN NEW.tags[2] := 'moved'; END IF;
    NEW.tag_keys := NEW.tags;
    RETURN NEW;
  END $$;
  CREATE TRIGGER skew BEFORE INSERT ON cards FOR EACH ROW EXECUTE FUNCTION skew()`;

export async function writeSkewedHistory(url: string, count: number, daysOld: number): Promise<void> {
  await query(url, skew(count));
  await writeHistory(url, count, daysOld);
  await query(url, 'DROP FUNCTION skew CASCADE');
}
