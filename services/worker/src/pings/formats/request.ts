import type { OutgoingHttpHeaders } from 'node:http';

/** A POST to a destination. */
export interface Outgoing {
  url: URL;
  headers: OutgoingHttpHeaders;
  body: string | Buffer;
}

export const JSON_TYPE = { 'content-type': 'application/json' };

/** At most this many bytes of UTF-8, cut between characters. */
export function fitted(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes - 3)));
  return `${text.slice(0, read)}…`;
}
