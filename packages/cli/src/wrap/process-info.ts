// What Linux tells of a process in /proc. Elsewhere, or once the process is gone, the answers are empty.
import { spawnSync } from 'node:child_process';
import { constants, readdirSync, readFileSync, readlinkSync } from 'node:fs';

function orElse<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

function field(pid: number, file: string, name: string): string | undefined {
  const text = orElse(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'), '');
  return new RegExp(`^${name}:\\s*(\\S+)`, 'm').exec(text)?.[1];
}

export const executableOf = (pid: number): string => orElse(() => readlinkSync(`/proc/${pid}/exe`), '');

export function ignoresSignal(pid: number, signal: number): boolean {
  return ((BigInt(`0x${field(pid, 'status', 'SigIgn') ?? 0}`) >> BigInt(signal - 1)) & 1n) === 1n;
}

/** Asks `ps` where there is no /proc. */
export function isStopped(pid: number): boolean {
  const state =
    field(pid, 'status', 'State') ?? spawnSync('ps', ['-o', 'state=', '-p', String(pid)]).stdout?.toString();
  return /^\s*T/.test(state ?? '');
}

export const leadsGroup = (pid: number): boolean => orElse(() => process.kill(-pid, 0), false);

/** What each descriptor is open on, such as "/var/log/job" or "pipe:[512]". */
export function descriptorsOf(pid: number): Map<number, string> {
  const entries = orElse(() => readdirSync(`/proc/${pid}/fd`), []).map(
    (fd) => [Number(fd), orElse(() => readlinkSync(`/proc/${pid}/fd/${fd}`), '')] as const,
  );
  return new Map(entries.filter(([, target]) => target));
}

export function isWriteOnly(fd: number): boolean {
  return (parseInt(field(process.pid, `fdinfo/${fd}`, 'flags') ?? '0', 8) & constants.O_WRONLY) !== 0;
}
