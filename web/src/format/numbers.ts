const EXACT = new Intl.NumberFormat('en');
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });

export const exact = (count: number): string => EXACT.format(count);

/** Exact while that fits a badge, then "12K". */
export const compact = (count: number): string => (count < 10_000 ? EXACT : COMPACT).format(count);

/** "1 card", "1,200 cards". */
export const counted = (count: number, noun: string): string =>
  `${exact(count)} ${noun}${count === 1 ? '' : 's'}`;
