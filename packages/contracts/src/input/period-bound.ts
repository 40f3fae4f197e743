import { secondsOf } from './seconds.ts';

// There are no schemas here, so the dashboard can read its address as the server reads a query.

/** It holds `since`, and ends just before `until`. */
export interface Period {
  since?: string;
  until?: string;
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?$/i;

/** A time without an offset is in UTC. It is undefined outside the years 1 to 9999. */
function parsedTime(text: string): string | undefined {
  const [, day = '', clock, offset = 'Z'] = ISO_TIME.exec(text) ?? [];
  // Date would take 30 February for a day in March.
  if (!new Date(day).toJSON()?.startsWith(day)) return undefined;
  const time = new Date(`${day}T${clock}${offset}`).toJSON();
  return /^(?!0000)\d{4}-/.test(time) ? time : undefined;
}

/** The time zone of a day or a time that names none: UTC, or that of this process. */
type Zone = 'utc' | 'local';

/** The moment at which the zone's clocks show what those in UTC show at `time`. */
const inZone = (time: string | undefined, zone: Zone): string | undefined =>
  time && zone === 'local' ? parsedTime(new Date(time.slice(0, -1)).toISOString()) : time;

/** A day or a month. As the end of a period, it means all of that day or month. */
function boundOfDate([, year, month = '', day]: RegExpExecArray, bound: keyof Period): string | undefined {
  const start = parsedTime(`${year}-${month.padStart(2, '0')}-${(day ?? '1').padStart(2, '0')}T00:00Z`);
  if (!start || bound === 'since') return start;
  const end = new Date(start);
  if (day) end.setUTCDate(end.getUTCDate() + 1);
  else end.setUTCMonth(end.getUTCMonth() + 1);
  return parsedTime(end.toISOString());
}

function withDayAsDate(text: string, now: Date, zone: Zone): string {
  const [word = ''] = text.split(' ');
  const daysAgo = ['today', 'yesterday'].indexOf(word.toLowerCase());
  if (daysAgo < 0) return text;
  const offsetMinutes = zone === 'local' ? now.getTimezoneOffset() : 0;
  const day = new Date(now.getTime() - 60_000 * (offsetMinutes + 24 * 60 * daysAgo));
  return day.toISOString().slice(0, 10) + text.slice(word.length);
}

/** People leave out leading zeros and write a day with slashes, and `date -Ins` puts a comma before a fraction. */
function withIsoDigits(time: string): string {
  return time
    .replace(/^(\d{4})[-/](\d\d?)[-/](\d\d?)[T ](\d\d?):/i, (_, year: string, ...parts: string[]) => {
      const [month, day, hour] = parts.slice(0, 3).map((part) => part.padStart(2, '0'));
      return `${year}-${month}-${day}T${hour}:`;
    })
    .replace(/(:\d\d:\d\d),/, '$1.');
}

/** Tools print a space before an offset, and a query string turns a "+" that was not escaped into one. */
function withIsoOffset(time: string): string {
  return time
    .replace(/(:\d\d(?:\.\d+)?) (\d\d(?::?\d\d)?)$/, '$1+$2')
    .replace(
      /(:\d\d(?:\.\d+)?) ?([+-]\d\d):?(\d\d)?$/,
      (_, clock: string, hours: string, minutes = '00') => `${clock}${hours}:${minutes as string}`,
    )
    .replace(/ ?(UTC|GMT|Z)$/i, 'Z');
}

/** A day with a time in ISO 8601's form, as far as it differs only in how it is written. */
export const inIsoForm = (time: string): string => withIsoOffset(withIsoDigits(time));

/** Reads one end of a period as people type it. It is undefined if the text is no time. */
export function boundOf(
  typed: string,
  bound: keyof Period,
  now: Date,
  zone: Zone = 'utc',
): string | undefined {
  const text = withDayAsDate(typed.trim().replace(/\s+/g, ' '), now, zone);
  const date = /^(\d{4})[-/](\d\d?)(?:[-/](\d\d?))?$/.exec(text);
  if (date) return inZone(boundOfDate(date, bound), zone);
  if (/^now$/i.test(text)) return now.toISOString();
  // A number with no unit, such as 20261201, is more likely a date than seconds. And 3M is months in other tools.
  const isAge = /[a-z]/i.test(text) && !/\d ?M(?![a-zA-Z])/.test(text);
  const secondsAgo = isAge ? secondsOf(text.replace(/^-| ago$/i, '')) : NaN;
  if (!Number.isNaN(secondsAgo))
    return parsedTime(new Date(now.getTime() - 1000 * secondsAgo).toJSON() ?? '');
  const time = inIsoForm(text);
  return inZone(parsedTime(time), /(Z|[+-]\d\d:\d\d)$/.test(time) ? 'utc' : zone);
}

/** Reads a period in this machine's time zone. What is no time is left for the server to explain. */
export function localPeriodOf({ since, until }: Period, now = new Date()): Period {
  return {
    since: since && (boundOf(since, 'since', now, 'local') ?? since),
    until: until && (boundOf(until, 'until', now, 'local') ?? until),
  };
}
