// The command, the dashboard and the audit log describe an erasure in the same words.
import type { Erasure, ErasureCounts, ErasureRecipient } from './erasure.ts';

const NOUNS: Record<keyof ErasureCounts, string> = {
  cards: 'card',
  occurrences: 'occurrence',
  notes: 'note',
  runs: 'run',
  signals: 'signal',
  pings: 'ping',
  set_aside: 'set-aside message',
  queued: 'queued message',
  other: 'other record',
};

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Such as "2 cards and 5 occurrences". It is empty if nothing was found. */
export function describeFound(found: ErasureCounts): string {
  const kinds = (Object.keys(NOUNS) as (keyof ErasureCounts)[]).filter((kind) => found[kind] > 0);
  return new Intl.ListFormat('en-GB').format(kinds.map((kind) => counted(found[kind], NOUNS[kind])));
}

export function describeErasure({ status, preview, pass, waiting_for_workers, found }: Erasure): string {
  const places = describeFound(found);
  switch (status) {
    case 'running':
      if (waiting_for_workers)
        return 'Waiting for the workers to apply the queued messages that held the text.';
      return preview ? 'Searching.' : pass > 1 ? 'Checking that no copy is left.' : 'Erasing.';
    case 'finished':
      if (!places) return 'Nothing that can be erased holds the text.';
      return preview ? `The text is in ${places}.` : `The text was erased from ${places}.`;
    case 'interrupted':
      return preview
        ? 'The search was interrupted. Start it again.'
        : 'The erasure was interrupted, so some copies may be left. Erase the text again.';
    case 'still_arriving':
      return `The text was erased from ${places}, but new copies keep arriving. Stop what sends it, and erase it again.`;
  }
}

export function describeSent({ delivered, unconfirmed }: ErasureRecipient): string {
  const parts = [
    delivered > 0 && `${counted(delivered, 'ping')} delivered`,
    unconfirmed > 0 && `${counted(unconfirmed, 'ping')} unconfirmed`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** Undefined if no name or setting holds the text. */
export function describeKept({ kept }: Erasure): string | undefined {
  const kinds = Object.entries(kept).map(([table, count]) => `${table.replaceAll('_', ' ')} (${count})`);
  if (kinds.length === 0) return undefined;
  return `An erasure does not change names and settings, and these hold the text: ${kinds.join(', ')}.`;
}
