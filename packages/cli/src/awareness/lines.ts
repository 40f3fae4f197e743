import { MAX_LINE_LENGTH } from '@agent-center/client/internal';
import { Screen } from '../wrap/screen.ts';

const RETURN_TO_LINE_START = /\r|\x1b\[[01]?G/;

/** What is left of a line on a terminal: no colours or controls, and only the last of its redrawings. */
function plainLine(line: string): string {
  return (/\p{Cc}|\ufeff/u.test(line) ? new Screen(Infinity).write(line).text() : line).trim();
}

/** Shortens a line without changing how it begins on a terminal. Of a progress bar, that leaves its latest state. */
function shortened(line: string): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const drawings = line.split(RETURN_TO_LINE_START).map((drawing) => drawing.slice(0, MAX_LINE_LENGTH));
  // The last drawing may still be empty, in which case the one before it shows.
  const last = drawings.pop() ?? '';
  const shown = drawings.findLast(plainLine);
  return shown ? `${shown}\r${last}` : last;
}

/** Splits bytes into lines of plain text. It keeps only the start of a long line, so its memory is bounded. */
export class LineSplitter {
  readonly #decoder = new TextDecoder();
  #open = '';

  /** Returns the lines that these bytes complete, without the blank ones. */
  add(bytes: Uint8Array): string[] {
    const parts = this.#decoder.decode(bytes, { stream: true }).split('\n');
    const lines = parts.map((part, index) => shortened(index === 0 ? this.#open + part : part));
    this.#open = lines.pop() ?? '';
    return lines.map(plainLine).filter(Boolean);
  }

  /** Returns the last line, if the input did not end with a line break. */
  end(): string[] {
    return this.add(Buffer.from('\n'));
  }
}
