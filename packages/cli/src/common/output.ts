const CONTROLS = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu;

/** Text from a server or an agent must not move the cursor, recolour the terminal or reverse a line. */
export function oneLine(text: string): string {
  return text.replace(CONTROLS, ' ');
}

/** Shortens text to at most `max` characters, which are code points, as on the server. */
export function cut(text: string, max: number): string {
  const characters = [...text.slice(0, 2 * max + 1)];
  return characters.length > max ? `${characters.slice(0, max - 1).join('')}…` : text;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function warn(line: string): void {
  console.error(`warning: ${oneLine(line)}`);
}

/** Prints what the server warned of, such as a secret that it redacted. */
export function printWarnings({ warnings = [] }: { warnings?: string[] }): void {
  for (const line of warnings) warn(line);
}

/** `JSON.stringify` leaves the controls above 127 as they are, and some terminals obey them. */
export function printJson(value: unknown, indent = 2): void {
  const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  console.log(JSON.stringify(value, null, indent).replace(/[\x7f-\x9f]/g, escaped));
}

const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 });

/** Formats a duration in its largest unit, such as "3h". */
export function shortDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? ['s', 1000];
  return `${Math.max(0, Math.floor(ms / size))}${unit}`;
}

export const ageOf = (time: string): string => shortDuration(Date.now() - Date.parse(time));

/** Such as "2031-05-04 09:00:00", in this machine's time zone. Sweden writes times in that form. */
export const localTime = (at: string): string => new Date(at).toLocaleString('sv');

type Columns<Row> = Record<string, (row: Row) => string | undefined>;

/** A column that is undefined in every row is left out. */
export function printTable<Row>(rows: readonly Row[], all: Columns<Row>, whenEmpty: string): void {
  if (rows.length === 0) return console.log(whenEmpty);
  const columns = Object.entries(all).filter(([, cell]) => rows.some((row) => cell(row) !== undefined));
  const lines = [
    columns.map(([name]) => name),
    ...rows.map((row) => columns.map(([, cell]) => oneLine(cell(row) ?? '-'))),
  ];
  const widths = columns.map((_, column) =>
    lines.reduce((widest, line) => Math.max(widest, line[column]?.length ?? 0), 0),
  );
  console.log(
    lines
      .map((line) =>
        line
          .map((cell, column) => cell.padEnd(widths[column] ?? 0))
          .join('  ')
          .trimEnd(),
      )
      .join('\n'),
  );
}

/** Prints the first `limit` items as a table or as JSON. `items` is called with the page size to fetch. */
export async function printList<Row>(
  items: (pageSize: number) => AsyncIterable<Row>,
  { limit, json }: { limit: number; json?: boolean },
  columns: Columns<Row>,
  whenEmpty: string,
): Promise<void> {
  const rows: Row[] = [];
  // Fetching one more than is shown reveals whether there are more.
  for await (const row of items(Math.min(200, limit + 1))) if (rows.push(row) > limit) break;
  if (json) printJson(rows.slice(0, limit));
  else printTable(rows.slice(0, limit), columns, whenEmpty);
  if (rows.length > limit) console.error(`There are more than these ${limit}. Raise --limit, or filter.`);
}

/** Resolves once the output is written, to false if the reader has closed the pipe. */
export function write(output: string | Buffer): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(output, (error) => resolve(!error)));
}
