import { get } from 'node:http';
import { createParser } from 'eventsource-parser';

export interface LiveStream {
  events: { event: string; id?: string; data: any }[];
  readonly lastId: string | undefined;
  /** The data of each event of one kind. */
  of(event: string): any[];
  /** Whether the server has ended it. */
  ended: boolean;
  close(): void;
}

export function openStream(apiUrl: string, headers: Record<string, string>): Promise<LiveStream> {
  return new Promise((resolve, reject) => {
    const req = get(`${apiUrl}/api/v1/stream`, { headers, agent: false }, (res) => {
      if (res.statusCode !== 200) return reject(new Error(`The stream answered ${res.resume().statusCode}`));
      const stream: LiveStream = {
        events: [],
        get lastId() {
          return stream.events.findLast(({ id }) => id)?.id;
        },
        of: (kind) => stream.events.filter(({ event }) => event === kind).map(({ data }) => data),
        ended: false,
        close: () => req.destroy(),
      };
      const parser = createParser({
        onEvent: ({ event, id, data }) => stream.events.push({ event, id, data: JSON.parse(data) }),
      });
      res.setEncoding('utf8').on('data', (text) => parser.feed(text));
      res.on('error', () => undefined).on('close', () => (stream.ended = true));
      resolve(stream);
    }).on('error', reject);
  });
}
