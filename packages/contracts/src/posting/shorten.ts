/** The most characters that the server takes in each field of prose. Keys and links cannot be cut. */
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

/** How far a cut moves to fall between lines or words. The server would not recognise half of a secret. */
const SLACK = 200;
/** The rest of a private key, whose first line has been cut out. In JSON, its line breaks are escaped. */
const KEY_END = /^[A-Za-z0-9+/=\\\r\n]*(?=-----END )/;
/** An Authorization header that a cut splits. The server knows the credential only by the name before it. */
const HEADER_START = /authorization[^\w\n]*(?:[\w-]+ [^\w\n]*)?$/i;
const HEADER_END = /^[^\w\n]{0,4}(?:[\w-]{1,20} )?[\w.~+/=-]*/;

// A character takes up to two units of a string.
const firstOf = (text: string, count: number): string[] => [...text.slice(0, 2 * count)].slice(0, count);
const lastOf = (text: string, count: number): string[] => [...text.slice(-2 * count)].slice(-count);
const fits = (text: string, max: number): boolean => firstOf(text, max + 1).length <= max;

/** The characters after the first line break near their start, or else after the first space there. */
function afterBreak(characters: string[]): string[] {
  const near = characters.slice(0, Math.min(SLACK, characters.length / 2));
  return characters.slice(near.indexOf(near.includes('\n') ? '\n' : ' ') + 1);
}

const startOf = (text: string, count: number): string =>
  afterBreak(firstOf(text, count).reverse()).reverse().join('');

function endOf(text: string, count: number): string {
  const end = afterBreak(lastOf(text, count)).join('');
  const before = lastOf(text.slice(0, -end.length), SLACK).join('');
  return end.replace(HEADER_START.test(before) ? HEADER_END : KEY_END, '');
}

/** Keeps the start of a line that is too long. */
export function shortenLine(line: string, max: number): string {
  const text = line.trim();
  return fits(text, max) ? text : `${startOf(text, max - 1)}…`;
}

/** Cuts out the middle, since Python names the error at a traceback's end, and JavaScript at its start. */
export function shortenBody(body: string): string {
  if (fits(body, LONGEST.body)) return body;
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
