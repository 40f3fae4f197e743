import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { fieldsOf, type Payload } from './harness.ts';

// No harness promises its transcript's format, so whatever cannot be read counts as empty.

/** Enough for the last few entries. */
export const TAIL_BYTES = 256 * 1024;
/** An older error is ignored, because a person has already seen it or it belongs to a session that was resumed. */
export const RECENT_MS = 30_000;

export const isSince = ({ timestamp }: Payload, time: number): boolean =>
  Date.parse(String(timestamp)) >= time;

function readTail(file: number, maxBytes: number): Buffer {
  const { size } = fstatSync(file);
  const tail = Buffer.allocUnsafe(Math.min(size, maxBytes));
  return tail.subarray(0, readSync(file, tail, 0, tail.length, size - tail.length));
}

/** The end of a transcript, which has one JSON entry on each line. */
export function transcriptTail(path: unknown, maxBytes: number): Buffer {
  let file: number | undefined;
  try {
    file = openSync(String(path), 'r');
    return readTail(file, maxBytes);
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The last entry of any of these types. Text inside an entry cannot match, because its quotes are escaped. */
export function lastEntry(tail: Buffer, ...types: string[]): Payload {
  const at = Math.max(...types.map((type) => tail.lastIndexOf(`"type":"${type}"`)));
  if (at < 0) return {};
  const end = tail.indexOf('\n', at);
  const line = tail.toString('utf8', tail.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end);
  try {
    return fieldsOf(JSON.parse(line));
  } catch {
    return {};
  }
}
