// There are no schemas here, so the command and the dashboard can import it cheaply.

export const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const UNITS = 's|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?';
const PART = new RegExp(String.raw`(\d+(?:\.\d+)?) ?(${UNITS})(?![a-z]) ?`, 'gy');
const MAX_LENGTH = 40;

/** Converts "90", "25h", "1h30m" or "2 days" to seconds. Returns NaN for anything else. */
export function secondsOf(duration: string): number {
  const text = duration.trim().toLowerCase();
  if (!text || text.length > MAX_LENGTH) return NaN;
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  if (text.replace(PART, '')) return NaN;
  return [...text.matchAll(PART)].reduce(
    (seconds, [, amount, unit = '']) => seconds + Number(amount) * (UNIT_SECONDS[unit.charAt(0)] ?? NaN),
    0,
  );
}
