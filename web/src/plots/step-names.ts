const HOUR_SECONDS = 3600;
const DAY_SECONDS = 86_400;

const TIME = { hour: 'numeric', minute: '2-digit' } as const;
const DATE = { month: 'short', day: 'numeric' } as const;

const TIME_OF_DAY = new Intl.DateTimeFormat(undefined, TIME);
const DAY = new Intl.DateTimeFormat(undefined, { weekday: 'short', ...DATE });
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { weekday: 'short', ...DATE, ...TIME });
/** Steps of a day start at midnight UTC. Local time would label them with the previous day west of UTC. */
const UTC_DAY = new Intl.DateTimeFormat(undefined, { ...DATE, timeZone: 'UTC' });

/** Names a step of a plot, in full and in the short form that fits on its axis. */
export function stepNames(start: string, stepSeconds: number): { name: string; tick: string } {
  const time = new Date(start);
  if (stepSeconds >= DAY_SECONDS) return { name: `${UTC_DAY.format(time)}, UTC`, tick: UTC_DAY.format(time) };
  if (stepSeconds > HOUR_SECONDS) return { name: DAY_AND_TIME.format(time), tick: DAY.format(time) };
  return { name: TIME_OF_DAY.format(time), tick: TIME_OF_DAY.format(time) };
}
