import type { Database } from '../database.ts';

/**
 * New text waits in a list that every search must read whole. Merging it into the index is most of what
 * new text costs, so it is done here, beside posting and not in its way.
 */
export async function mergeSearchIndex(db: Database): Promise<undefined> {
  await db.$executeRaw`SELECT gin_clean_pending_list('card_texts_trigrams')`;
}
