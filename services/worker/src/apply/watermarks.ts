import type { Message, EventTime } from '@agent-center/contracts';
import type { Watermark } from '@agent-center/store';

/** How long a copy of a firing can trail its resolve, as it does from a second Alertmanager. */
const LATE_COPY_MS = 60_000;
const MAX_IDS = 100;

function isNewEvent(message: Message, { at, id, ongoing }: EventTime, last: Watermark): boolean {
  if (at > last.at || (at === last.at && !last.ids.includes(id))) return true;
  if (message.kind === 'resolve') return false;
  // An older fire that arrives late still counts, if it has an idempotency key to keep it from counting twice.
  if (last.kind === 'fire') return at < last.at && message.idempotency_key !== undefined;
  // Alertmanager resolves an alert when it loses Prometheus, and later fires it again with its old start time.
  return ongoing === true && Date.parse(message.at) - Date.parse(last.applied_at) > LATE_COPY_MS;
}

function advanced({ at, id }: EventTime, last?: Watermark): Pick<Watermark, 'at' | 'ids'> {
  if (!last || at > last.at) return { at, ids: [id] };
  return { at: last.at, ids: at === last.at ? [...last.ids, id].slice(-MAX_IDS) : last.ids };
}

const keyOf = (agentId: string, groupId: string): string => `${agentId} ${groupId}`;

/** Drops the events that an outside source sends twice or out of order, by each group's latest event time. */
export class Watermarks {
  readonly #known = new Map<string, Watermark>();
  readonly #changed = new Map<string, Watermark>();

  constructor(stored: readonly Watermark[]) {
    for (const watermark of stored) this.#known.set(keyOf(watermark.agent_id, watermark.group_id), watermark);
  }

  /** Whether its group has already applied a later event. */
  isLate({ agent_id, stamp }: Message, group_id: string): boolean {
    if (!stamp) return false;
    const last = this.#known.get(keyOf(agent_id, group_id));
    return last !== undefined && stamp.at < last.at;
  }

  /** Whether the message is to be applied. If so, its group's watermark moves up to it. */
  admit(message: Message, group_id: string): boolean {
    if (!message.stamp) return true;
    const { agent_id, kind, stamp } = message;
    const key = keyOf(agent_id, group_id);
    const last = this.#known.get(key);
    if (last && !isNewEvent(message, stamp, last)) return false;

    const next = { agent_id, group_id, kind, applied_at: message.at, ...advanced(stamp, last) };
    this.#known.set(key, next);
    this.#changed.set(key, next);
    return true;
  }

  get changes(): Watermark[] {
    return [...this.#changed.values()];
  }
}
