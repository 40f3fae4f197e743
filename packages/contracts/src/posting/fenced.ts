/** Wraps output in a code fence that is longer than any row of backticks inside it. */
export function fenced(output: string): string {
  const text = output.replace(/`{21,}/g, '`'.repeat(20));
  const longest = Math.max(2, ...new Set(Array.from(text.matchAll(/`+/g), ([row]) => row.length)));
  return ['`'.repeat(longest + 1), text, '`'.repeat(longest + 1)].join('\n');
}
