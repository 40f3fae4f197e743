import { createSharedComposable, useIntervalFn, useTimestamp } from '@vueuse/core';

/** The time, each second. A run's length is shown in seconds, for which the dashboard's own clock is too slow. */
export const useClock = createSharedComposable(() =>
  useTimestamp({ scheduler: (tick) => useIntervalFn(tick, 1000) }),
);
