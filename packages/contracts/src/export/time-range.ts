export { type Period as TimeRange, periodFields as timeRangeFields } from '../input/period.ts';
