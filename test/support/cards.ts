import { query } from './postgres.ts';

export const titles = (cards: { title: string }[]) => cards.map(({ title }) => title);

export const inAnHour = () => new Date(Date.now() + 3_600_000).toISOString();

/** Posts, each in a group of its own. */
export const distinctPosts = (count: number, fields: (index: number) => object = () => ({})) =>
  Array.from({ length: count }, (_, index) => ({
    type: 'job.done',
    title: `Job ${index}`,
    group_key: `job-${index}`,
    ...fields(index),
  }));

/** Makes it as if the card's fires so far had come `days` ago. */
export async function age(databaseUrl: string, card: { id: string }, days: number) {
  await query(
    databaseUrl,
    `WITH fires AS (UPDATE occurrences SET seen_at = seen_at - $2::interval WHERE card_id = $1)
     UPDATE cards SET first_seen_at = first_seen_at - $2::interval, last_seen_at = last_seen_at - $2::interval
     WHERE id = $1`,
    [card.id, `${days} days`],
  );
}
