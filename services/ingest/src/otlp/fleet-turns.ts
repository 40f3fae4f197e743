import { unavailable } from '@agent-center/runtime';

const MAX_WAITING_BYTES = 64 * 1024 * 1024;
/** What a waiting request holds besides its body. */
const BYTES_OF_REQUEST = 32 * 1024;

/**
 * Decodes one body at a time for each fleet. However many a fleet sends at once, it then takes one share of the event
 * loop, and has one unpacked body in memory.
 */
export class FleetTurns {
  readonly #lines = new Map<string, { last: Promise<unknown>; bytes: number }>();

  async run<Result>(fleet: string, body: Buffer, decode: () => Promise<Result>): Promise<Result> {
    const line = this.#lines.get(fleet) ?? { last: Promise.resolve(), bytes: 0 };
    const bytes = body.length + BYTES_OF_REQUEST;
    if (line.bytes + bytes > MAX_WAITING_BYTES)
      throw unavailable("Too many of this fleet's spans wait to be read. Retry after Retry-After seconds.");
    line.bytes += bytes;
    this.#lines.set(fleet, line);
    const result = line.last.then(decode);
    line.last = result.catch(() => undefined);
    try {
      return await result;
    } finally {
      line.bytes -= bytes;
      if (line.bytes === 0) this.#lines.delete(fleet);
    }
  }
}
