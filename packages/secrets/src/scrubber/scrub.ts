import {
  Key,
  MAX_POST_BYTES,
  type Post,
  postFields,
  type QueuedSignal,
  type RunReport,
  runReportFields,
  signalFields,
} from '@agent-center/contracts';
import type { Limits, Place, Scrubber } from './scrubber.ts';

/** The fields that hold one of a few words, a time or a name that grants refer to. All others are scrubbed. */
const FIXED_IN_POST = new Set(['category', 'priority']);
const FIXED_IN_REPORT = new Set(['state', 'started_at', 'at']);
const FIXED_IN_SIGNAL = new Set(['type', 'channel', 'severity', 'priority', 'expires_at']);
/** The fields of posts, reports and signals by which something is found again. */
const KEYS = new Set(['group_key', 'run_id', 'trigger', 'kind', 'scope']);

/** The scrubbing of one request, or of one item of a batch. It counts the secrets, and words the warnings. */
export class Scrub {
  #kindsByField: Map<string, Set<string>> | undefined;

  constructor(private readonly scrubber: Scrubber) {}

  field<Value>(name: string, sent: Value, limits?: Limits): Value {
    return this.#record(name, this.scrubber.replace(sent, { limits, isKey: KEYS.has(name) }));
  }

  /** One text of some JSON that the caller walks itself. */
  text(name: string, sent: string, place: Place): string {
    return this.#record(name, this.scrubber.replace(sent, place));
  }

  key<Value extends string | undefined>(name: string, sent: Value): Value {
    return this.#record(name, this.scrubber.replace(sent, { limits: Key, isKey: true }));
  }

  post(sent: Post): Post {
    // Metadata has no limit but that of the whole post.
    const metadata = (post: Post): Limits => ({
      safeParse: (value) => ({
        success: Buffer.byteLength(JSON.stringify({ ...post, metadata: value })) <= MAX_POST_BYTES,
      }),
    });
    return this.#fields(sent, FIXED_IN_POST, (name, post) =>
      name === 'metadata' ? metadata(post) : postFields[name],
    );
  }

  runReport(sent: RunReport): RunReport {
    return this.#fields(sent, FIXED_IN_REPORT, (name) => runReportFields[name]);
  }

  signal(sent: QueuedSignal): QueuedSignal {
    const schemas: Record<string, Limits> = signalFields[sent.type];
    return this.#fields(sent, FIXED_IN_SIGNAL, (name) => schemas[name]);
  }

  /** The reply's warnings: the others that it has, and one for each field that held a secret. */
  warnings(others?: string[]): string[] | undefined {
    if (!this.#kindsByField) return others;
    const own = [...this.#kindsByField].map(
      ([name, kinds]) =>
        `A secret in ${name} was redacted (${[...kinds].join(', ')}). Leave secrets out of what you send.`,
    );
    return [...(others ?? []), ...own];
  }

  #record<Value>(name: string, { value, kinds }: { value: Value; kinds: string[] }): Value {
    if (kinds.length === 0) return value;
    this.#kindsByField ??= new Map();
    this.#kindsByField.set(name, new Set([...(this.#kindsByField.get(name) ?? []), ...kinds]));
    for (const kind of new Set(kinds))
      this.scrubber.options.count(kind, kinds.filter((other) => other === kind).length);
    return value;
  }

  #fields<Fields extends object>(
    sent: Fields,
    fixed: Set<string>,
    limitsOf: (name: keyof Fields & string, fields: Fields) => Limits | undefined,
  ): Fields {
    let fields = sent;
    for (const name in sent) {
      if (fixed.has(name)) continue;
      const value = this.field(name, sent[name], limitsOf(name, fields));
      if (value !== sent[name]) fields = { ...fields, [name]: value };
    }
    return fields;
  }
}
