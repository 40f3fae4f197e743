import { MAX_LINE_LENGTH } from '@agent-center/client/internal';
import { plainLine } from '../wrap/tail.ts';

/** Cuts bytes into plain lines. Of a long line it keeps only the start, so no input makes it grow. */
export class Lines {
  readonly #decoder = new TextDecoder();
  #open = '';

  /** The lines that these bytes complete, but for those that are blank. */
  add(bytes: Uint8Array): string[] {
    const parts = this.#decoder.decode(bytes, { stream: true }).split('\n');
    const lines = parts.map((part, index) =>
      (index === 0 ? this.#open + part : part).slice(0, MAX_LINE_LENGTH),
    );
    this.#open = lines.pop() ?? '';
    return lines.map((line) => plainLine(line).trim()).filter(Boolean);
  }

  /** A last line with no line break. */
  end(): string[] {
    return this.add(Buffer.from('\n'));
  }
}
