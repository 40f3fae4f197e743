import { compact, exact } from '../format/numbers.ts';

/**
 * How to format one kind of value, and where its axis ends. `ceiling` returns a number whose half is also
 * round, for the middle tick.
 */
export interface Scale {
  format: (value: number) => string;
  tick: (value: number) => string;
  ceiling: (largest: number) => number;
}

function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 3, 4, 6, 8].find((times) => times * power >= value) ?? 10);
}

export const COUNT: Scale = {
  format: exact,
  tick: compact,
  ceiling: (largest) => 2 * Math.ceil(roundUp(Math.max(largest, 2)) / 2),
};

const UNITS = [
  [86_400, 'd'],
  [3600, 'h'],
  [60, 'm'],
  [1, 's'],
] as const;
const unitOf = (seconds: number): readonly [number, string] =>
  UNITS.find(([size]) => seconds >= size) ?? [0.001, 'ms'];

export function formatSeconds(seconds: number): string {
  const [size, unit] = unitOf(seconds);
  return seconds === 0 ? '0' : `${Number((seconds / size).toFixed(seconds < size * 10 ? 1 : 0))}${unit}`;
}

export const SECONDS: Scale = {
  format: formatSeconds,
  tick: formatSeconds,
  ceiling(largest) {
    const [size] = unitOf(largest);
    return size * roundUp(Math.max(largest / size, 1));
  },
};

/** Formats an estimate, with no more precision than half a unit: "about 1.5h", "about 12m". */
function formatEstimate(seconds: number): string {
  if (seconds < 1) return 'under 1s';
  const [size] = unitOf(seconds);
  const step = seconds < 3 * size ? size / 2 : size;
  return `about ${formatSeconds(Math.round(seconds / step) * step)}`;
}

export const ESTIMATED_SECONDS: Scale = { ...SECONDS, format: formatEstimate };
