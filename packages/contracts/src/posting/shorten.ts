/** The most UTF-16 units that the server takes in each field of prose. Keys and links cannot be cut. */
export const LONGEST = {
  title: 300,
  body: 4000,
  blocked_on: 200,
  name: 200,
  detail: 300,
  folder: 200,
  branch: 200,
  terminal: 200,
} as const;

const BODY_START = 1000;
const GAP = '\n[…]\n';

/** A cut can fall inside a character that takes two units. */
const startOf = (text: string, length: number): string =>
  text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
const endOf = (text: string, length: number): string => text.slice(-length).replace(/^[\udc00-\udfff]/, '');

/** Keeps the start of a line that is too long. */
export function shortenLine(line: string, max: number): string {
  const text = line.trim();
  return text.length <= max ? text : `${startOf(text, max - 1)}…`;
}

/** Cuts out the middle, since Python names the error at a traceback's end, and JavaScript at its start. */
export function shortenBody(body: string): string {
  if (body.length <= LONGEST.body) return body;
  return startOf(body, BODY_START) + GAP + endOf(body, LONGEST.body - BODY_START - GAP.length);
}

/** A post or a run's report, with each field of prose cut to the length that the server takes. */
export function shorten<Sent extends object>(sent: Sent): Sent {
  const shortened = { ...sent } as Record<string, unknown>;
  for (const [field, max] of Object.entries(LONGEST)) {
    const text = shortened[field];
    if (typeof text === 'string')
      shortened[field] = field === 'body' ? shortenBody(text) : shortenLine(text, max);
  }
  return shortened as Sent;
}
