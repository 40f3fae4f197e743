import { withoutTerminalCodes } from '@agent-center/contracts/terminal-codes';

const COLOURS = /\x1b\[[\d;]*m/g;
/** What takes the cursor back over earlier text, or down again: a carriage return, backspaces and cursor codes. */
const MOVES = /(\r|[\b]+|\x1b\[\d{0,6}[ABDEFG])/;
const UNFINISHED_CODE = /\x1b(?:\[[0-?]{0,40}|\][^\x07\x1b\n]{0,2000}\x1b?|\()?$/;

/**
 * The last lines that a terminal would show for some output, as plain text. A line that is drawn again replaces
 * the old one, so a progress bar takes one line however often it changes.
 */
export class Screen {
  /** Whether earlier output has been dropped. */
  wasCut = false;
  #lines = [''];
  #row = 0;
  #isAtLineStart = true;
  #unfinishedCode = '';
  #addedSinceTrim = 0;

  /** It keeps at least the last `room` characters. */
  constructor(private readonly room: number) {}

  write(output: string): this {
    const text = this.#unfinishedCode + output;
    const end = UNFINISHED_CODE.exec(text)?.index ?? text.length;
    this.#unfinishedCode = text.slice(end);
    const parts = text.slice(0, end).replace(COLOURS, '').replaceAll('\r\n', '\n').split(MOVES);
    parts.forEach((part, index) => (index % 2 ? this.#move(part) : this.#print(part)));
    // Trimming only now and then makes many small writes cost no more than a few large ones.
    if ((this.#addedSinceTrim += text.length) > this.room) this.#trim();
    return this;
  }

  text(): string {
    return this.#lines.join('\n');
  }

  #print(part: string): void {
    const lines = withoutTerminalCodes(part)
      .replace(/[\0\v\f\ufeff]/g, '')
      .split('\n');
    lines.forEach((line, index) => {
      if (index > 0) this.#goToRow(this.#row + 1);
      if (!line) return;
      this.#lines[this.#row] = this.#isAtLineStart ? line : this.#lines[this.#row] + line;
      this.#isAtLineStart = false;
    });
  }

  #move(code: string): void {
    const [action, count] = [code.at(-1), Number(code.slice(2, -1)) || 1];
    if (action === '\b') this.#goLeft(code.length);
    else if (action === 'D') this.#goLeft(count);
    else if (action === 'A' || action === 'F') this.#goToRow(Math.max(0, this.#row - count));
    else if (action === 'B' || action === 'E') this.#goToRow(Math.min(this.#lines.length, this.#row + count));
    // A move to a later column lays out a line, and does not draw it again.
    else if (count === 1) this.#isAtLineStart = true;
  }

  #goLeft(columns: number): void {
    const line = this.#lines[this.#row] ?? '';
    if (columns >= line.length) this.#isAtLineStart = true;
    else if (!this.#isAtLineStart) this.#lines[this.#row] = line.slice(0, -columns);
  }

  #goToRow(row: number): void {
    this.#row = row;
    this.#lines[row] ??= '';
    this.#isAtLineStart = true;
  }

  #trim(): void {
    this.#addedSinceTrim = 0;
    let left = this.room;
    const first = this.#lines.findLastIndex((line) => (left -= line.length + 1) < -1);
    if (first < 0) return;
    this.#lines = this.#lines.slice(first);
    this.#lines[0] = this.#lines[0]?.slice(-left - 1) ?? '';
    this.#row = Math.max(0, this.#row - first);
    this.wasCut = true;
  }
}
