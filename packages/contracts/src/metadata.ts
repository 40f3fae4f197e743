import { z } from 'zod';
import { isRecord, storable } from './input.ts';

const MAX_DEPTH = 32;

function fitsDepth(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((inner) => fitsDepth(inner, levels - 1));
}

function storableJson(value: unknown): unknown {
  if (typeof value === 'string') return storable(value);
  if (Array.isArray(value)) return value.map(storableJson);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [storable(key), storableJson(inner)]),
  );
}

export const Metadata = z.record(z.string(), z.unknown());
export type Metadata = z.infer<typeof Metadata>;

export const SentMetadata = Metadata.refine(
  (value) => fitsDepth(value, MAX_DEPTH),
  `Nest it at most ${MAX_DEPTH} levels deep.`,
).transform((value) => storableJson(value) as Metadata);
