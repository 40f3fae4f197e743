import { query } from '../../test/support/postgres.ts';
import type { Defer, Options } from '../feed.ts';
import { timeRead } from '../reads.ts';
import { SIDES, writeSkewedHistory } from '../skewed-history.ts';
import { type History, printReads, type Read, SMALL, startHistory } from './history.ts';

const FLEETS = [SIDES.fleet[0], 'rare'];

/**
 * One card in twenty was opened at some earlier point of the history, and one in 500 last fired there too, like an
 * old card that somebody has read lately. Every block thus has cards of every age.
 */
const longLived = (count: number): string => `
  CREATE FUNCTION lengthen() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    IF hashint8extended(NEW.id, 2) % 20 = 0 THEN
      NEW.first_seen_at := NEW.last_seen_at - abs(hashint8extended(NEW.id, 3) % NEW.id) * interval '1 second';
      IF hashint8extended(NEW.id, 2) % 500 = 0 THEN NEW.last_seen_at := NEW.first_seen_at; END IF;
      IF NEW.waiting_since IS NOT NULL THEN NEW.waiting_since := NEW.first_seen_at; END IF;
    END IF;
    RETURN NEW;
  END $$;
  CREATE TRIGGER lengthen BEFORE INSERT ON cards FOR EACH ROW WHEN (NEW.id < ${count}) EXECUTE FUNCTION lengthen()`;

/** The audit log gets an entry for each card, and the busy card's occurrences are spread over the whole history. */
const logs = (count: number): string => `
  DROP FUNCTION lengthen CASCADE;
  INSERT INTO audit_log (at, by, action, target, detail, fleets)
  SELECT last_seen_at, 'admin', 'rule.add', group_key, '{}', ARRAY[fleet] FROM cards ORDER BY id;
  UPDATE occurrences SET seen_at = seen_at - (${count} - number) * interval '1 second' WHERE card_id = ${count}`;

async function writeLongLivedHistory(url: string, count: number, daysOld: number): Promise<void> {
  await query(url, longLived(count));
  await writeSkewedHistory(url, count, daysOld);
  await query(url, logs(count));
  await query(url, 'VACUUM ANALYZE audit_log, occurrences');
}

/** A card fires in each second of a history, so these are given as functions of its number of cards. */
const PERIODS: Record<string, (cards: number) => [since: number | undefined, until?: number]> = {
  'the last hour': (cards) => [cards - 3600],
  'two minutes in the middle': (cards) => [cards / 2, cards / 2 + 120],
  'the middle half': (cards) => [cards / 4, (cards * 3) / 4],
  'up to the first ten minutes': () => [undefined, 600],
  'before any card': () => [-7200, -3600],
};

const LISTS = [
  '',
  'order=oldest',
  'state=all',
  'state=all&order=oldest',
  'state=all&order=priority',
  'state=all&time=last_seen_at',
  'state=all&time=first_seen_at',
  'state=all&time=waiting_since&order=oldest',
  'archived=true&time=archived_at&order=archived&category=attention',
  'state=all&type=left',
  'state=all&type=right&source_app=left',
  'state=all&q=finished',
  'state=all&q=zeppelin',
];

const WITHOUT_A_PERIOD = [
  'order=oldest',
  'state=all',
  'state=all&order=priority',
  'state=all&order=oldest&tag=left',
  'state=all&order=oldest&type=left&source_app=right',
  'state=all&order=oldest&q=finished',
];

type Caller = 'admin' | 'viewer' | 'fleet admin';

export async function measurePeriods({ cards }: Options, defer: Defer): Promise<void> {
  const histories: History[] = [];
  const details = new Map<History, { start: number; callers: Record<Caller, History['viewer']> }>();
  for (const size of [SMALL, cards]) {
    const history = await startHistory(size, writeLongLivedHistory, FLEETS, defer);
    const { admin } = history.feed;
    const { body: first } = await admin.get('/notifications/1').expect(200);
    const fleetAdmin = await admin.addViewer({ fleets: FLEETS, role: 'fleet_admin' });
    const callers = { admin, viewer: history.viewer, 'fleet admin': fleetAdmin };
    details.set(history, { start: Date.parse(first.last_seen_at), callers });
    histories.push(history);
  }

  /** `ID` in the path stands for the card with the most occurrences. */
  function read(path: string, caller: Caller, period?: string): Read {
    const time = (history: History): Promise<number> => {
      const { start, callers } = details.get(history)!;
      const [since = '', until = ''] = (period ? PERIODS[period](history.cards) : []).map((seconds) =>
        seconds === undefined ? '' : new Date(start + 1000 * seconds).toISOString(),
      );
      const filled = path.replace('ID', String(history.cards));
      return timeRead(callers[caller], `${filled}&since=${since}&until=${until}`);
    };
    return [
      [path, period, caller !== 'admin' && `as a ${caller} of two fleets`].filter(Boolean).join(', '),
      time,
    ];
  }
  const inEachPeriod = (path: string, caller: Caller = 'admin'): Read[] =>
    Object.keys(PERIODS).map((period) => read(path, caller, period));

  await printReads('Listing by time, median ms', histories, [
    ...WITHOUT_A_PERIOD.map((list) => read(`/notifications?${list}`, 'admin')),
    read('/notifications?state=all&order=oldest', 'viewer'),
    read('/notifications/facets?state=all', 'admin'),
    ...LISTS.flatMap((list) => inEachPeriod(`/notifications?${list}`)),
    ...inEachPeriod('/notifications?state=all', 'viewer'),
  ]);
  await printReads("Reading the audit log and a card's history by time, median ms", histories, [
    ...['newest', 'oldest'].flatMap((order) => [
      read(`/audit?order=${order}`, 'admin'),
      ...inEachPeriod(`/audit?order=${order}`),
    ]),
    ...inEachPeriod('/audit?order=newest', 'fleet admin'),
    ...inEachPeriod('/notifications/ID/occurrences?order=newest'),
  ]);
}
