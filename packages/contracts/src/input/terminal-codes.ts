// Node's `stripVTControlCharacters` is not in browsers, and leaves the end of some hyperlinks. No pattern here
// reads past the next escape character, so the time is linear in the text's length.
const TERMINAL_CODES = new RegExp(
  [
    // Colours, cursor movement and erasing.
    String.raw`(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]`,
    // Hyperlinks, window titles and other codes that carry a string.
    String.raw`\x1b[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)`,
    // Short codes, such as those that choose a character set.
    String.raw`\x1b[ -/]*[0-~]`,
    // Every other control character but NUL and white space.
    String.raw`[\x01-\x08\x0e-\x1f\x7f-\x9f]`,
  ].join('|'),
  'g',
);

/** Removes what a terminal would obey rather than show. Tabs and line breaks stay. */
export function withoutTerminalCodes(text: string): string {
  return text.replace(TERMINAL_CODES, '');
}
