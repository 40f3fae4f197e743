import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { MAX_OTLP_BYTES } from '@agent-center/contracts';
import { Problem } from '@agent-center/runtime';
import { tooLarge } from './decode/span.ts';
import type { Hold } from './fleet-turns.ts';

const overLimit = (): Problem =>
  tooLarge(`The body is over ${MAX_OTLP_BYTES / 1024 / 1024} MiB, as sent or once unpacked.`);

export function isGzipped({ headers }: IncomingMessage): boolean {
  const coding = headers['content-encoding']?.trim().toLowerCase() || 'identity';
  if (coding !== 'gzip' && coding !== 'identity')
    throw new Problem(
      'unsupported-encoding',
      'That Content-Encoding is not supported. Use gzip, or no compression.',
    );
  return coding === 'gzip';
}

/** Reads the body as it is sent. Express would unpack it at once, and a few kilobytes could then hold 25 MiB each. */
export function readBody(req: IncomingMessage, hold: Hold): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(req.headers['content-length']) > MAX_OTLP_BYTES) return reject(overLimit());
    const chunks: Buffer[] = [];
    let bytes = 0;
    req.on('data', function keep(chunk: Buffer) {
      try {
        bytes += chunk.length;
        if (bytes > MAX_OTLP_BYTES) throw overLimit();
        hold(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        // The rest is discarded as it comes, since a sender that is cut off would never read the reply.
        req.off('data', keep).resume();
        chunks.length = 0;
        const refusal = error as Problem;
        reject(refusal);
      }
    });
    finished(req, (error) =>
      error
        ? reject(new Problem('bad-request', 'The body was cut short.'))
        : resolve(Buffer.concat(chunks.splice(0))),
    );
  });
}

export async function unpack(body: Buffer): Promise<Buffer> {
  try {
    return await promisify(gunzip)(body, { maxOutputLength: MAX_OTLP_BYTES, chunkSize: 256 * 1024 });
  } catch (error) {
    if (error instanceof RangeError) throw overLimit();
    throw new Problem('bad-request', 'The body is not gzip, although Content-Encoding says so.');
  }
}
