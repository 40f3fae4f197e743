import { stripVTControlCharacters } from 'node:util';

/** Colours and redrawn progress bars take room that the plain text does not. */
const RAW_PER_CHARACTER = 16;

/** What is left of a line on a terminal: no colours or controls, and only the last of its redrawings. */
export function plainLine(line: string): string {
  const lastDrawn = stripVTControlCharacters(line).split('\r').findLast(Boolean) ?? '';
  return lastDrawn.replace(/[^\P{Cc}\t]|\ufeff/gu, '');
}

/** The end of some output, however long that is, as plain text. */
export class Tail {
  #raw = '';
  #wasCut = false;

  /** `max` counts characters as the server does. */
  constructor(private readonly max: number) {}

  add(text: string): void {
    const room = this.max * RAW_PER_CHARACTER;
    this.#raw += text;
    // Only now and then, so that many small writes cost no more than a few large ones.
    if (this.#raw.length <= 2 * room) return;
    this.#raw = this.#raw.slice(-room);
    this.#wasCut = true;
  }

  /** Begins with "…" if there was more. */
  text(): string {
    const plain = this.#raw.split('\n').map(plainLine).join('\n').trimEnd();
    const characters = [...plain];
    if (!this.#wasCut && characters.length <= this.max) return plain;
    return `…${characters.slice(1 - this.max).join('')}`;
  }
}
