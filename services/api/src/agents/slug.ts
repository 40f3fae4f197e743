import { hash } from 'node:crypto';

/** ASCII, so that it is safe in a URL and a shell. A name that loses letters on the way keeps a mark of them. */
export function slugOf(name: string): string {
  const lower = name.normalize().toLowerCase();
  const unaccented = lower.normalize('NFD').replace(/(?<=[a-z])\p{M}+/gu, '');
  const ascii = (unaccented.match(/[a-z0-9]+/g) ?? []).join('-');
  if (ascii && !/(?![a-z0-9])[\p{L}\p{N}]/u.test(unaccented)) return ascii;
  return `${ascii || 'agent'}-${hash('sha256', lower).slice(0, 8)}`;
}
