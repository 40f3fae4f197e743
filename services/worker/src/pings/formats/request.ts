/** A POST to a destination. */
export interface PingRequest {
  url: URL;
  headers: Record<string, string>;
  body: string | Buffer;
}

/** The forms of one ping, the fullest first. The next is sent if the destination refuses one as too large or invalid. */
export type PingRequests = [PingRequest, ...PingRequest[]];

export const JSON_TYPE = { 'content-type': 'application/json' };

/** Cuts text to at most this many bytes of UTF-8, never inside a character. */
export function truncateToBytes(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes - 3)));
  return `${text.slice(0, read)}…`;
}
