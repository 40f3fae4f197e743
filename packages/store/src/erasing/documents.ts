import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { ERASED, Eraser, isRecord, isTerminalLink, Link, MAX_KEY_LENGTH } from '@agent-center/contracts';

// How a text is erased from a card, a run, a message, a signal or a ping, so that each stays valid. There is no I/O here.
// Every function returns the very value that it was given if that does not hold the text.

/** The marker for a type, a kind or a link, which may not have brackets. */
const ERASED_WORD = ERASED.slice(1, -1);

/** It replaces a link that is none without the text. The domain is reserved, and so leads nowhere. */
const ERASED_LINK = `https://${ERASED_WORD}.invalid/`;

/** Fields that hold ids, times, fixed words, or the names of people, agents, fleets and channels. */
const FIXED_FIELDS = new Set(
  `id at episode until expected_by cause chosen_cause fingerprint category priority severity action reply path
   fleet fleets channel agent agent_name agent_slug owner person to from via accepted run asked_by_run`.split(
    /\s+/,
  ),
);
const FIXED_ENDING = /_(id|at|since|until)$/;

/** The ids that an agent chooses. */
const CHOSEN_IDS = new Set(['request_id', 'run_id']);

/** The values that we give a `type` or a `kind` ourselves, and that are long enough to be erased. */
const FIXED_WORDS = new Set(['learning', 'assigned', 'escalation']);

function mapValues(record: object, erase: (name: string, value: unknown) => unknown): object {
  const changed = Object.entries(record).flatMap(([name, value]) => {
    const erased = erase(name, value);
    return erased === value ? [] : [[name, erased] as const];
  });
  return changed.length > 0 ? { ...record, ...Object.fromEntries(changed) } : record;
}

function mapItems(items: unknown[], erase: (item: unknown) => unknown): unknown[] {
  const erased = items.map(erase);
  return erased.some((item, index) => item !== items[index]) ? erased : items;
}

export class DocumentEraser extends Eraser {
  readonly #newKeys = new Map<string, string>();
  readonly #queuedGroupKeys = new Map<string, string>();
  /** It is never stored, so no guess at the text can be tested against what is made from it. */
  readonly #secret = randomBytes(32);

  /**
   * Erases from a document whose field names are ours. A field that it does not know counts as text, so a new
   * one is covered without a change here. The fields that `except` names are left as they are.
   */
  fromDocument<Document>(document: Document, except?: readonly string[]): Document {
    return this.#fromField('', document, except) as Document;
  }

  /** Whether the text is in a key by which a queued message finds its card or its run. */
  isInKeysOf(message: unknown): boolean {
    if (!isRecord(message)) return false;
    const sent = message.post ?? message.report;
    const isInRunId = isRecord(sent) && typeof sent.run_id === 'string' && this.isIn(sent.run_id);
    return isInRunId || this.#affectedKeyOf(message) !== undefined;
  }

  /** The group key of a queued message, if it holds the text. */
  #affectedKeyOf(message: unknown): string | undefined {
    if (!isRecord(message)) return undefined;
    const { group_key } = isRecord(message.post) ? message.post : message;
    return typeof group_key === 'string' && this.isIn(group_key) ? group_key : undefined;
  }

  /**
   * Another card may have the same key once both are erased, and the message must not resolve or overwrite that.
   * So its key gets an ending of its own, which the card that it is about is then given too.
   */
  fromQueued(message: unknown): unknown {
    const key = this.#affectedKeyOf(message);
    if (key !== undefined && !this.#queuedGroupKeys.has(key))
      this.#queuedGroupKeys.set(key, this.#withEnding(key, randomBytes(3).toString('hex')));
    return this.fromDocument(message);
  }

  fromGroupKey(key: string): string {
    return this.#queuedGroupKeys.get(key) ?? this.erase(key);
  }

  /** Erases from JSON that is wholly an agent's, in which a name or a number can hold the text too. */
  fromJson(value: unknown): unknown {
    if (typeof value === 'string') return this.erase(value);
    if (typeof value === 'number') return this.isIn(String(value)) ? this.erase(String(value)) : value;
    if (Array.isArray(value)) return mapItems(value, (item) => this.fromJson(item));
    if (!isRecord(value)) return value;
    return this.#fromNames(mapValues(value, (_, inner) => this.fromJson(inner)));
  }

  #withEnding(key: string, mark: string): string {
    const ending = ` (${mark})`;
    const start = this.erase(key).slice(0, MAX_KEY_LENGTH - ending.length);
    return start.toWellFormed() + ending;
  }

  /** Two runs must never become one, and a run must keep its occurrences and its queued messages. */
  #fromRunId(runId: string): string {
    if (!this.isIn(runId)) return runId;
    return this.#withEnding(
      runId,
      createHmac('sha256', this.#secret).update(runId).digest('hex').slice(0, 10),
    );
  }

  /** Names that become equal are numbered, so that no value is lost. */
  #fromNames(record: object): object {
    const names = new Set(Object.keys(record));
    if (![...names].some((name) => this.isIn(name))) return record;
    const entries = Object.entries(record).map(([name, value]): [string, unknown] => {
      const erased = this.erase(name);
      if (erased === name) return [name, value];
      const unique = names.has(erased) ? `${erased} (${names.size})` : erased;
      names.add(unique);
      return [unique, value];
    });
    return Object.fromEntries(entries);
  }

  #fromField(name: string, value: unknown, except?: readonly string[]): unknown {
    if (except?.includes(name)) return value;
    if (name === 'metadata' || name === 'payload') return this.fromJson(value);
    if (name === 'stamp' && isRecord(value))
      return mapValues(value, (inner, id) => (inner === 'id' ? this.#fromKey(id) : id));
    if (!CHOSEN_IDS.has(name) && (FIXED_FIELDS.has(name) || FIXED_ENDING.test(name))) return value;
    if (typeof value === 'string') return this.#fromText(name, value);
    if (isRecord(value)) return mapValues(value, (inner, field) => this.#fromField(inner, field, except));
    if (!Array.isArray(value)) return value;
    const items = mapItems(value, (item) => this.#fromField(name, item, except));
    return name === 'tags' && items !== value ? [...new Set(items)] : items;
  }

  #fromText(name: string, value: string): unknown {
    switch (name) {
      case 'type':
      case 'kind':
      case 'scope':
        return FIXED_WORDS.has(value) ? value : this.erase(value, ERASED_WORD);
      case 'url':
      case 'link':
      case 'source_link': {
        const link = this.erase(value, ERASED_WORD);
        return link === value || Link.safeParse(link).success ? link : ERASED_LINK;
      }
      case 'terminal_link': {
        const link = this.erase(value, ERASED_WORD);
        return link === value || isTerminalLink(link) ? link : ERASED_LINK;
      }
      case 'run_id':
        return this.#fromRunId(value);
      case 'by':
      case 'triaged_by':
        return value.startsWith('rule:') ? this.erase(value) : value;
      case 'group_key':
        return this.fromGroupKey(value);
      case 'idempotency_key':
        return this.#fromKey(value);
      default:
        return this.erase(value);
    }
  }

  /** Keys that differ must go on differing, or a new message would be dropped as a repeat. */
  #fromKey(key: unknown): unknown {
    if (typeof key !== 'string' || !this.isIn(key)) return key;
    if (!this.#newKeys.has(key)) this.#newKeys.set(key, randomUUID());
    return this.#newKeys.get(key);
  }
}
