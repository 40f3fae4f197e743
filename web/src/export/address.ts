import type { Filter, Period } from '@agent-center/contracts';

export const FORMATS = {
  comma: 'CSV, with commas',
  semicolon: 'CSV, with semicolons',
  jsonl: 'JSON Lines',
};
export type Format = keyof typeof FORMATS;

export interface ExportChoices {
  format: Format;
  /** The first and the last day, as a date field gives them. Either may be empty. */
  from: string;
  to: string;
  history: boolean;
  /** Open, snoozed and archived cards, whichever of these the list shows. */
  everyState: boolean;
}

/** Excel expects semicolons in the regions that write a decimal comma. */
export function formatFor(locale: string): Format {
  return (0.5).toLocaleString(locale).includes(',') ? 'semicolon' : 'comma';
}

/** The start of a day where the person is. The server would take a bare date for one in UTC. */
function startOf(day: string, daysLater = 0): string | undefined {
  if (!day) return undefined;
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return start.toISOString();
}

/** The address of an export of the cards that a list shows or, without a filter, of the audit log. `period` is the page's. */
export function exportAddress(
  { format, from, to, history, everyState }: ExportChoices,
  filter?: Filter,
  period: Period = {},
): string {
  // A list that names no state is of open cards, where such an export is of all.
  const state = everyState ? 'all' : filter?.state;
  const [archived, snoozed] = state ? [] : [!!filter?.archived, !!filter?.snoozed];
  const query = {
    ...(format === 'jsonl' ? { format } : { format: 'csv', separator: format }),
    ...(filter && { ...filter, state, archived, snoozed, history }),
    since: period.since ?? startOf(from),
    until: period.until ?? startOf(to, 1),
  };
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return `api/v1/export/${filter ? 'notifications' : 'audit'}?${new URLSearchParams(given).toString()}`;
}
