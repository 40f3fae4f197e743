import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

// These read /proc, so the benchmark runs on Linux.

const TICK_MICROSECONDS = 10_000;

function read(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The CPU time of a process and all its children, including those that have exited. */
export function cpuMicroseconds(pid: number | string): number {
  const ticks = read(pid, 'stat').split(') ').at(-1).split(' ').slice(11, 15).map(Number);
  const children = read(pid, `task/${pid}/children`).split(' ').filter(Boolean);
  return sum(ticks) * TICK_MICROSECONDS + sum(children.map(cpuMicroseconds));
}

function megabytes(pid: number, field: string): number {
  return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(read(pid, 'status'))?.[1]) * 1024) / 1e6;
}

export const residentMegabytes = (pid: number): number => megabytes(pid, 'VmRSS');

/** The most that a process has held since it started. The kernel records it, so no short peak is missed. */
export const peakMegabytes = (pid: number): number => megabytes(pid, 'VmHWM');

/** How long the cores have been idle, all added together. */
export const idleMs = (): number => sum(cpus().map(({ times }) => times.idle));

/** Waits for the CPU to go idle, so that leftover work such as a vacuum does not slow the next run. */
export async function untilQuiet(limitMs = 10_000): Promise<void> {
  for (let waited = 0; waited < limitMs; waited += 500) {
    const before = idleMs();
    await sleep(500);
    if (idleMs() - before > 0.9 * 500 * cpus().length) return;
  }
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
