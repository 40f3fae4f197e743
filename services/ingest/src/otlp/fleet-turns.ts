import { unavailable } from '@agent-center/runtime';

const MAX_HELD_BYTES = 64 * 1024 * 1024;
/** What a request holds besides its body. */
const BYTES_OF_REQUEST = 32 * 1024;

/** Counts more bytes against the fleet, and throws if it has no room for them. */
export type Hold = (bytes: number) => void;

/**
 * Decodes one body at a time for each fleet. However many a fleet sends at once, it then takes one share of the event
 * loop, and has one unpacked body in memory. A body's bytes count as they arrive, but it takes its turn only once it is
 * whole, so a slow upload delays no other.
 */
export class FleetTurns {
  readonly #lines = new Map<string, { last: Promise<unknown>; bytes: number }>();

  async run<Result>(
    fleet: string,
    read: (hold: Hold) => Promise<Buffer>,
    decode: (body: Buffer) => Promise<Result>,
  ): Promise<Result> {
    const line = this.#lines.get(fleet) ?? { last: Promise.resolve(), bytes: 0 };
    let held = 0;
    const hold: Hold = (bytes) => {
      if (line.bytes + bytes > MAX_HELD_BYTES)
        throw unavailable("Too many of this fleet's spans wait to be read. Retry after Retry-After seconds.");
      line.bytes += bytes;
      held += bytes;
    };
    hold(BYTES_OF_REQUEST);
    this.#lines.set(fleet, line);
    try {
      const body = await read(hold);
      const result = line.last.then(() => decode(body));
      line.last = result.catch(() => undefined);
      return await result;
    } finally {
      line.bytes -= held;
      if (line.bytes === 0) this.#lines.delete(fleet);
    }
  }
}
