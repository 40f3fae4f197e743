export type { Period as TimeRange } from '../input/period-bound.ts';
export { periodFields as timeRangeFields } from '../input/period.ts';
