/** A POST to a destination. */
export interface PingRequest {
  url: URL;
  headers: Record<string, string>;
  body: string | Buffer;
}

/** The forms of one ping, the fullest first. The next is sent if the destination refuses one as too large or invalid. */
export type PingRequests = [PingRequest, ...PingRequest[]];

export const JSON_TYPE = { 'content-type': 'application/json' };
