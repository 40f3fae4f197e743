/** Text from a server or an agent must not move the cursor or recolour the terminal. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

type Columns<Row> = Record<string, (row: Row) => string>;

export function printTable<Row>(rows: readonly Row[], columns: Columns<Row>, whenEmpty: string): void {
  if (rows.length === 0) return console.log(whenEmpty);
  const lines = [
    Object.keys(columns),
    ...rows.map((row) => Object.values(columns).map((cell) => oneLine(cell(row)))),
  ];
  const widths = Object.keys(columns).map((_, column) =>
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
