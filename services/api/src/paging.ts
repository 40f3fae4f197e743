import type { Page } from '@agent-center/contracts';
import { Problem } from '@agent-center/runtime';
import { z } from 'zod';

export const NameCursor = z.string().regex(/^\P{C}*$/u);

export const CursorTime = z.iso.datetime({ precision: 3 }).refine((time) => !time.startsWith('0000'));

export function writeCursor(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url');
}

export function readCursor<Schema extends z.ZodType>(
  schema: Schema,
  cursor: string | undefined,
  advice = 'That cursor is not from this list in this order. Send a next_cursor as it came, or none.',
): z.output<Schema> | undefined {
  if (cursor === undefined) return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new Problem('bad-request', advice);
  }
}

/** Reads a cursor that was written as `[order, position]`, and so is refused in any other order. */
export function positionIn<Position>(
  schema: z.ZodType<Position>,
  { order, cursor }: { order: string; cursor?: string },
): Position | undefined {
  return readCursor(z.tuple([z.literal(order), schema]), cursor)?.[1];
}

/** Callers read `limit + 1` rows. The extra row is not returned, and only shows that there is a next page. */
export function toPage<Item>(rows: Item[], limit: number, positionOf: (last: Item) => unknown): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit),
    next_cursor: last ? writeCursor(positionOf(last)) : null,
  };
}
