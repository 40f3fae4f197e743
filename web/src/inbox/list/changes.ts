import type { Card } from '@agent-center/contracts';
import type { Refusal } from '@agent-center/contracts/lifecycle';
import { createEventHook } from '@vueuse/core';
import { shallowRef } from 'vue';

/** What the server is expected to do to a card. */
export type Prediction = (card: Card) => Card | Refusal;

/** The predictions of one request that is under way, by card id, or by cause for all of a blocker's cards. */
export type Predictions = ReadonlyMap<string, Prediction>;

export interface Change {
  /** Copies from a reply. */
  cards: readonly Card[];
  /** The cards that the person acted on. */
  acted: readonly string[];
}

const changes = createEventHook<Change>();
const underWay = shallowRef<Predictions[]>([]);

/** Tells of the changes that this tab makes or fetches itself, before the stream reports them. */
export const onChange = changes.on;

export function publish(cards: readonly Card[], acted: readonly string[] = []): void {
  void changes.trigger({ cards, acted });
}

/** The card as it is shown. The server's copy stays as it is, so rolling back only drops the prediction. */
export function expected(card: Card): Card {
  return underWay.value.reduce((shown, predictions) => {
    const next = (predictions.get(card.id) ?? predictions.get(card.cause ?? ''))?.(shown);
    return typeof next === 'object' ? next : shown;
  }, card);
}

/** Shows `predictions` at once, and until `work` has succeeded or failed. */
export async function assuming<Result>(
  predictions: Predictions,
  work: () => Promise<Result>,
): Promise<Result> {
  const acted = [...predictions.keys()];
  underWay.value = [...underWay.value, predictions];
  publish([], acted);
  try {
    return await work();
  } finally {
    underWay.value = underWay.value.filter((each) => each !== predictions);
    publish([], acted);
  }
}
