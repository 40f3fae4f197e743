export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export type Weekday = (typeof WEEKDAYS)[number];

const FULL_NAMES = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

const indexOfDay = (name: string): number =>
  name.length < 3 ? -1 : FULL_NAMES.findIndex((full) => full.startsWith(name));

/** Reads days and ranges of days, such as "Mon-Fri, Sunday". What it cannot read is left for a schema to refuse. */
export function daysIn(typed: string): string[] {
  const parts = typed
    .toLowerCase()
    .split(/[-–]/)
    .map((end) => end.trim())
    .join('-')
    .match(/[^\s,]+/g) ?? [''];
  return parts.flatMap((part) => {
    const ends = part.split('-').map(indexOfDay);
    const [first = -1, last = first] = ends;
    if (ends.length > 2 || ends.includes(-1)) return part;
    return [...WEEKDAYS, ...WEEKDAYS].slice(first, (last < first ? last + WEEKDAYS.length : last) + 1);
  });
}
