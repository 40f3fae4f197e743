import { redact } from '@agent-center/client/internal';
import { Screen } from './screen.ts';

/** More is kept than is sent, so that the cut cannot separate a secret from the label by which it is found. */
const CONTEXT = 16_000;
const BATCH_LENGTH = 2_000_000;
/** What may be the rest of a secret whose label was dropped: the end of a private key, or of a line. */
const CUT_START = /^(?:[\w+/=\n]*(?=-----END )|.{0,4000})/;

/** The end of some output, however long that is, as plain text. */
export class Tail {
  readonly #room: number;
  #screen: Screen;
  #batch = '';

  /** `max` counts characters as the server does. */
  constructor(
    private readonly max: number,
    private readonly options: { redact: boolean },
  ) {
    this.#room = 2 * max + CONTEXT;
    this.#screen = new Screen(this.#room);
  }

  add(text: string): void {
    this.#batch += text;
    if (this.#batch.length >= BATCH_LENGTH) this.#drawBatch();
  }

  /** Drawing is slow, so most of a batch is skipped if its end alone fills a screen. */
  #drawBatch(): void {
    const end = new Screen(this.#room).write(this.#batch.slice(-4 * this.#room));
    this.#screen = end.wasCut ? end : this.#screen.write(this.#batch);
    this.#batch = '';
  }

  /** The text begins with "…" if earlier output was dropped. */
  text(): string {
    this.#drawBatch();
    const { wasCut } = this.#screen;
    const shown = this.#screen.text().trimEnd();
    const text = this.options.redact ? redact(wasCut ? shown.replace(CUT_START, '') : shown) : shown;
    const characters = [...text];
    if (!wasCut && characters.length <= this.max) return text;
    return `…${characters.slice(1 - this.max).join('')}`;
  }
}
