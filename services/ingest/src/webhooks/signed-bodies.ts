import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Readable } from 'node:stream';
import { MAX_WEBHOOK_BYTES } from '@agent-center/contracts';
import { Problem, retryAfter, unauthenticated, unavailable } from '@agent-center/runtime';

const MIB = 1024 * 1024;
/** For all the bodies that are on their way in, together. */
const MAX_HELD = 64 * MIB;
/** Once this much has been read in vain within a minute, only ordinary bodies are read for the rest of it. */
const MAX_WASTED = 64 * MIB;
const ORDINARY = MIB;
const MINUTE_MS = 60_000;

interface Upload {
  held: number;
  refuse: (problem: Problem) => void;
}

export interface Signed {
  /** HMAC-SHA256 of the body. */
  signature: Buffer;
  secret: string;
  /** As Content-Length has it, if it does. */
  length: number;
  /** False only checks the body, and holds none of it. */
  keep: boolean;
}

/**
 * Reads bodies that are known to be genuine only at their end, so until then anyone may be sending them. None is
 * inflated or parsed here, and what strangers can use up is bounded without shutting out an ordinary delivery.
 */
export class SignedBodies {
  readonly #uploads = new Set<Upload>();
  #held = 0;
  #wasted = { bytes: 0, until: 0 };

  read(body: Readable, { signature, secret, length, keep }: Signed): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const hmac = createHmac('sha256', secret);
      const chunks: Buffer[] = [];
      let bytes = 0;

      const release = (): void => {
        this.#uploads.delete(upload);
        this.#held -= upload.held;
        // What is still to come is thrown away unread.
        body.off('data', onData).off('end', onEnd).off('close', onClose).resume();
      };
      const upload: Upload = {
        held: 0,
        refuse: (problem) => {
          release();
          this.#wastedLately().bytes += bytes;
          reject(problem);
        },
      };
      const onData = (chunk: Buffer): void => {
        bytes += chunk.length;
        const problem = this.#objectionTo(bytes);
        if (problem) return upload.refuse(problem);
        hmac.update(chunk);
        if (!keep) return;
        chunks.push(chunk);
        this.#hold(upload, chunk.length);
      };
      const onEnd = (): void => {
        if (!timingSafeEqual(hmac.digest(), signature)) return upload.refuse(wrongSignature());
        release();
        resolve(Buffer.concat(chunks));
      };
      const onClose = (): void => upload.refuse(new Problem('bad-request', 'The body was cut short.'));

      const problem = this.#objectionTo(length);
      if (problem) return upload.refuse(problem);
      if (body.destroyed) return onClose();
      this.#uploads.add(upload);
      body.on('data', onData).on('end', onEnd).on('close', onClose);
    });
  }

  #objectionTo(bytes: number): Problem | undefined {
    if (bytes > MAX_WEBHOOK_BYTES)
      return new Problem('too-large', `The body is over ${MAX_WEBHOOK_BYTES / MIB} MiB.`);
    if (bytes <= ORDINARY || this.#wastedLately().bytes < MAX_WASTED) return undefined;
    const detail = `After many wrong signatures, bodies over ${ORDINARY / MIB} MiB are not read for a minute.`;
    return new Problem('unavailable', detail, { headers: retryAfter(this.#wasted.until - Date.now()) });
  }

  /** The largest gives way, so that filling the room does not keep the usual few kilobytes out. */
  #hold(upload: Upload, bytes: number): void {
    upload.held += bytes;
    this.#held += bytes;
    while (this.#held > MAX_HELD) {
      const largest = [...this.#uploads].reduce((a, b) => (b.held > a.held ? b : a));
      largest.refuse(unavailable('Too many large bodies are arriving at once. Send this again shortly.'));
    }
  }

  #wastedLately(): { bytes: number } {
    if (Date.now() >= this.#wasted.until) this.#wasted = { bytes: 0, until: Date.now() + MINUTE_MS };
    return this.#wasted;
  }
}

/** Also for an agent that has no secret or does not exist, which a stranger is not told. */
export function wrongSignature(): Problem {
  return unauthenticated(
    "X-Hub-Signature-256 is missing or wrong. Give the webhook this agent's secret, from `agent-center agent secret NAME`.",
  );
}
