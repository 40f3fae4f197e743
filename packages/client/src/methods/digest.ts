import type { Digest, Ping } from '@agent-center/contracts';
import type { Input } from '../operations.ts';
import type { RequestOptions } from '../posting.ts';
import { withoutTimeLimit } from './arguments.ts';
import { FleetMethods } from './fleets.ts';

export type DigestQuery = NonNullable<Input<'GET /api/v1/digest'>['query']>;

/** Reads and sends digests. A schedule is set with `changeDestination`. */
export abstract class DigestMethods extends FleetMethods {
  /** Sums up a period, by default the last 24 hours. */
  async digest(query: DigestQuery = {}, { signal }: RequestOptions = {}): Promise<Digest> {
    return (await this.callWithRetries('GET /api/v1/digest', { query, signal })).body;
  }

  /** Sends a digest to a destination now. It has no retries, because a second attempt could send a second one. */
  async sendDigest(
    destinationId: string,
    query: Omit<DigestQuery, 'fleet'> = {},
    { signal }: RequestOptions = {},
  ): Promise<Ping> {
    const input = { params: { id: destinationId }, query, signal: withoutTimeLimit(signal) };
    return (await this.call('POST /api/v1/destinations/:id/digest', input)).body;
  }
}
