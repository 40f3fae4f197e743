import type { Card } from '@agent-center/contracts';
import { createEventHook } from '@vueuse/core';
import { shallowRef } from 'vue';

/** What one action under way is expected to do, by card id. */
export type Patches = ReadonlyMap<string, Partial<Card>>;

export interface Change {
  /** Copies from a reply. */
  cards: readonly Card[];
  /** The cards that the person acted on. */
  acted: readonly string[];
}

const changes = createEventHook<Change>();
const underWay = shallowRef<Patches[]>([]);

/** For what this tab learns or does by itself, ahead of the stream. */
export const onChange = changes.on;

export function publish(cards: readonly Card[], acted: readonly string[] = []): void {
  void changes.trigger({ cards, acted });
}

/** The server's copy stays as it is, so that rolling back is only a matter of dropping the patch. */
export function expected(card: Card): Card {
  return underWay.value.reduce(
    (shown, patches) => (patches.has(card.id) ? { ...shown, ...patches.get(card.id) } : shown),
    card,
  );
}

/** Shows `patches` at once, and until `work` has succeeded or failed. */
export async function assuming<Result>(patches: Patches, work: () => Promise<Result>): Promise<Result> {
  const acted = [...patches.keys()];
  underWay.value = [...underWay.value, patches];
  publish([], acted);
  try {
    return await work();
  } finally {
    underWay.value = underWay.value.filter((each) => each !== patches);
    publish([], acted);
  }
}
