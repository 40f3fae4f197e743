import type { ServerResponse } from 'node:http';
import type { ExportRecord, Period } from '@agent-center/contracts';
import {
  type Encoder,
  encoderFor,
  type Encoding,
  type Subject,
} from '@agent-center/contracts/export-encoders';

/** Text is written once there is this much, and otherwise once a second. */
const CHARACTERS_A_WRITE = 200_000;
const WRITE_EVERY_MS = 1000;
/** Proxies close a response that has been silent for 30 or 60 seconds, as a search for rare cards can be. */
const MAX_SILENCE_MS = 15_000;
/** A client that reads nothing for this long gives up its place. */
const STALL_MS = 10 * 60_000;

export interface Export extends Encoding, Period {
  subject: Subject;
  pages: AsyncIterable<ExportRecord[]>;
  /** Throws if the caller may no longer read what it asked for. */
  checkAccess: () => Promise<void>;
}

export function headersFor(subject: Subject, encoding: Encoding): Record<string, string> {
  const day = new Date().toISOString().slice(0, 10);
  return {
    'content-type': `${encoderFor(subject, encoding).contentType}; charset=utf-8`,
    'content-disposition': `attachment; filename="agent-center-${subject}-${day}.${encoding.format}"`,
    'cache-control': 'no-store, no-transform',
    'x-accel-buffering': 'no',
  };
}

/** The export's text, in pieces. A piece is empty if a second's reads have found nothing. */
async function* piecesOf(
  { subject, pages, since, until }: Export,
  encoder: Encoder,
): AsyncGenerator<string, void> {
  const counts: Record<string, number> =
    subject === 'audit' ? { audit: 0 } : { card: 0, occurrence: 0, timeline: 0 };
  let [text, writeAt] = ['', 0];
  for await (const page of pages) {
    for (const { record } of page) counts[record] = (counts[record] ?? 0) + 1;
    if (page.length > 0) text += encoder.encode(page);
    if (text.length < CHARACTERS_A_WRITE && performance.now() < writeAt) continue;
    yield text;
    [text, writeAt] = ['', performance.now() + WRITE_EVERY_MS];
  }
  yield text + encoder.encode([{ record: 'end', since: since ?? null, until: until ?? null, counts }]);
}

/** Resolves once the socket has taken the text, or has closed. Nothing more is read from the database until then. */
function write(res: ServerResponse, text: string): Promise<void> {
  return new Promise((resolve) => {
    const stall = setTimeout(() => cutShort(res), STALL_MS);
    const done = (): void => {
      clearTimeout(stall);
      res.off('close', done);
      resolve();
    };
    res.once('close', done).write(text, done);
  });
}

/** To a proxy that speaks HTTP/1.0, as nginx does unless told otherwise, only a reset differs from a proper end. */
export function cutShort(res: ServerResponse): void {
  res.socket?.resetAndDestroy();
}

/** The head waits for the first read, so that a database that is down still gets a proper refusal. */
export async function sendExport(res: ServerResponse, sent: Export): Promise<void> {
  const encoder = encoderFor(sent.subject, sent);
  let writtenAt = performance.now();
  try {
    for await (const piece of piecesOf(sent, encoder)) {
      await sent.checkAccess();
      if (res.destroyed) return;
      if (!res.headersSent) {
        res.writeHead(200, headersFor(sent.subject, sent)).flushHeaders();
        res.write(encoder.start);
      }
      if (!piece && performance.now() - writtenAt < MAX_SILENCE_MS) continue;
      await write(res, piece || encoder.filler);
      writtenAt = performance.now();
    }
    res.end();
  } catch (error) {
    if (res.headersSent) cutShort(res);
    throw error;
  }
}
