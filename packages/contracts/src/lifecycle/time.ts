export function secondsAfter(time: string, seconds: number): string {
  return new Date(Date.parse(time) + seconds * 1000).toISOString();
}

export const secondsBetween = (from: string, to: string): number =>
  (Date.parse(to) - Date.parse(from)) / 1000;

export const latest = (time: string, other?: string | null): string => (other && other > time ? other : time);

export const earliest = (time: string, other?: string | null): string =>
  other && other < time ? other : time;
