import type { Severity } from '@agent-center/client';
import { asMessage, EventBuffer, redact } from '@agent-center/client/internal';
import { warn, write } from '../common/output.ts';
import { chooseTarget, connect, type TargetOptions } from '../profiles/index.ts';
import { LineSplitter } from './lines.ts';

export interface PipeOptions extends TargetOptions {
  kind: string;
  severity: Severity;
  source?: string;
  redact: boolean;
}

/** A line of a private key, or one of the headers that an encrypted key begins with. */
const KEY_LINE = /^(?:[\w+/=]+$|(?:Proc-Type|DEK-Info|Version|Comment): )/;

/** A private key spans lines, none of which looks like a secret by itself. */
function lineRedactor(): (line: string) => string | undefined {
  let isInKey = false;
  return (line) => {
    if (isInKey && KEY_LINE.test(line)) return undefined;
    isInKey = /PRIVATE KEY(?: BLOCK)?-----$/.test(line) && line.includes('-----BEGIN');
    return redact(line);
  };
}

export async function pipe(name: string, options: PipeOptions): Promise<void> {
  const { kind, severity, source } = options;
  const buffer = new EventBuffer(
    connect(chooseTarget(options), 'agent', { retryForMs: 0 }).channel(name),
    warn,
  );
  const clean = options.redact ? lineRedactor() : String;
  const lines = new LineSplitter();
  function emit(texts: string[]): void {
    for (const text of texts.map((line) => clean(line)))
      if (text) buffer.add({ message: asMessage(text), kind, severity, source });
  }

  // The first signal ends the input, so that what was read is still sent. A second one ends the process.
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => process.stdin.push(null));
  for await (const bytes of process.stdin as AsyncIterable<Buffer>) {
    emit(lines.add(bytes));
    if (!(await write(bytes))) break;
    await buffer.waitForCapacity();
  }
  emit(lines.end());
  await buffer.close();
  // An outage must not fail the pipeline, but a wrong channel or token should.
  if (buffer.wasRefused) process.exitCode = 1;
}
