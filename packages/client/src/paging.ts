import type { Page } from '@agent-center/contracts';

export async function* itemsOf<Item>(
  pageAt: (cursor?: string) => Promise<Page<Item>>,
): AsyncGenerator<Item, void> {
  let cursor: string | undefined;
  do {
    const page = await pageAt(cursor);
    yield* page.items;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
