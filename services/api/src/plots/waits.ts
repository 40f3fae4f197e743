import type { WaitsPlot } from '@agent-center/contracts';
import type { StepCount } from '@agent-center/store';

/** Each is also the start of a stored bin, so these counts are exact. */
const SHOWN_BINS = [0, 60, 5 * 60, 15 * 60, 3600, 4 * 3600, 86_400];

type Bin = Pick<StepCount, 'bin' | 'count' | 'ms'>;

const sum = (bins: readonly Bin[], field: 'count' | 'ms'): number =>
  bins.reduce((total, bin) => total + bin[field], 0);

/** The mean of the bin that holds this rank: exact for a wait that is alone in its bin. `bins` are in order. */
function percentile(bins: readonly Bin[], fraction: number): number | null {
  let ahead = Math.ceil(sum(bins, 'count') * fraction);
  const holder = ahead > 0 ? bins.find(({ count }) => (ahead -= count) <= 0) : undefined;
  if (!holder) return null;
  const alike = bins.filter(({ bin }) => bin === holder.bin);
  return Math.round(sum(alike, 'ms') / sum(alike, 'count')) / 1000;
}

export function summariseWaits(
  bins: readonly Bin[],
): Pick<WaitsPlot, 'count' | 'median_seconds' | 'p90_seconds'> {
  return {
    count: sum(bins, 'count'),
    median_seconds: percentile(bins, 0.5),
    p90_seconds: percentile(bins, 0.9),
  };
}

export function histogramOf(bins: readonly Bin[]): WaitsPlot['bins'] {
  return SHOWN_BINS.map((from, index) => {
    const within = bins.filter(({ bin }) => bin >= from && bin < (SHOWN_BINS[index + 1] ?? Infinity));
    return { from_seconds: from, count: sum(within, 'count') };
  });
}
