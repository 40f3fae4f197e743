// This is `agent-center/pino`.
import type { SentEvent } from '@agent-center/contracts';
import { MAX_PAYLOAD_BYTES, type Severity, severityOf } from '@agent-center/contracts/awareness-basics';
import { withoutTerminalCodes } from '@agent-center/contracts/terminal-codes';
import build from 'pino-abstract-transport';
import { EventBuffer } from './awareness/event-buffer.ts';
import { asMessage, MAX_LINE_LENGTH } from './awareness/log-text.ts';
import { redact, redactJson } from './awareness/redact.ts';
import { Client } from './client.ts';

export interface TransportOptions {
  channel: string;
  /** For lines with no `kind` of their own. "log" unless set. */
  kind?: string;
  /** Set it to false to send what looks like a secret too. */
  redact?: boolean;
  /** Without `url`, the address and the token come from the environment. */
  url?: string;
  token?: string;
}

/** pino's own numbers for fatal, error and warn. */
const LEVELS = [
  [60, 'crit'],
  [50, 'high'],
  [40, 'normal'],
] as const;

function severityFor(level: unknown): Severity {
  return severityOf(String(level)) ?? LEVELS.find(([least]) => Number(level) >= least)?.[1] ?? 'low';
}

function eventOf(line: Record<string, unknown>, options: TransportOptions): SentEvent {
  const { level, time, pid, hostname, name, msg, ...rest } = line;
  const { kind } = rest;
  const redacts = options.redact !== false;
  const fields = JSON.stringify(rest);
  // The limit is a third of the payload's, since a character may take three bytes.
  const payload =
    fields === '{}' || fields.length > MAX_PAYLOAD_BYTES / 3 ? undefined : redacts ? redactJson(rest) : rest;
  // A colour between a name and its value would keep a secret from being found.
  const message = typeof msg === 'string' ? withoutTerminalCodes(msg).trim() : '';
  const text = (message || JSON.stringify(payload ?? {})).slice(0, MAX_LINE_LENGTH);
  const source = name ?? hostname;
  return {
    message: asMessage(redacts ? redact(text) : text),
    kind: typeof kind === 'string' && /^[\w.:/-]{1,80}$/.test(kind) ? kind : (options.kind ?? 'log'),
    severity: severityFor(level),
    source: typeof source === 'string' ? source.slice(0, 200) : undefined,
    payload,
  };
}

/** A pino transport that makes each line an event, with its fields as the payload. */
export default function transport(options: TransportOptions): { write(line: string): unknown } {
  const { channel, url, token } = options;
  if (!channel) throw new TypeError('Give the transport a channel, as in options: { channel: "shop.prod" }.');
  const buffer = new EventBuffer(new Client({ url, token, retryForMs: 0 }).channel(channel), (line) =>
    console.error(`agent-center/pino: ${line}`),
  );
  return build(
    async (lines: AsyncIterable<Record<string, unknown>>) => {
      for await (const line of lines) {
        buffer.add(eventOf(line, options));
        await buffer.waitForCapacity();
      }
    },
    { close: () => buffer.close() },
  );
}
