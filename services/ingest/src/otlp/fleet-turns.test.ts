import type { IncomingMessage } from 'node:http';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { FleetTurns } from './fleet-turns.ts';
import { readBody } from './read-body.ts';

const LARGE = Buffer.alloc(24 * 1024 * 1024);

test("unfinished uploads count against their own fleet's room, until they end or break off", async () => {
  const turns = new FleetTurns();
  function upload(fleet: string, start: Buffer) {
    const req = Object.assign(new PassThrough(), { headers: {} });
    const length = turns.run(
      fleet,
      (hold) => readBody(req as unknown as IncomingMessage, hold),
      (body) => Promise.resolve(body.length),
    );
    req.write(start);
    return { req, length };
  }
  function send(fleet: string, body: Buffer): Promise<number> {
    const { req, length } = upload(fleet, body);
    req.end();
    return length;
  }
  const [slow, broken] = [upload('busy', LARGE), upload('busy', LARGE)];

  await expect(send('busy', LARGE)).rejects.toThrow("Too many of this fleet's spans");
  expect(await send('busy', Buffer.alloc(1))).toBe(1);
  expect(await send('quiet', LARGE)).toBe(LARGE.length);

  broken.req.destroy();
  await expect(broken.length).rejects.toThrow('cut short');
  expect(await send('busy', LARGE)).toBe(LARGE.length);
  slow.req.end();
  expect(await slow.length).toBe(LARGE.length);
});
