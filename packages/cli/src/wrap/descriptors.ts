import { closeSync, fstatSync, openSync, readdirSync, writeSync } from 'node:fs';
import { devNull } from 'node:os';
import { Writable } from 'node:stream';
import { descriptorsOf, isWriteOnly } from './process-info.ts';

/** Shells number the pipes of `<(…)` down from 63, and Node's own descriptors stay below this. */
const FIRST_HIGH_DESCRIPTOR = 32;

/** Node's own are its event queues, and pipes of which it has both ends and its parent has none. */
function inheritedOnLinux(): number[] {
  const own = [...descriptorsOf(process.pid)];
  const ofParent = new Set(descriptorsOf(process.ppid).values());
  const hasBothEnds = (pipe: string): boolean =>
    new Set(own.filter(([, target]) => target === pipe).map(([fd]) => isWriteOnly(fd))).size > 1;
  const isNodes = (target: string): boolean =>
    target.startsWith('anon_inode:') ||
    (target.startsWith('pipe:') && hasBothEnds(target) && !ofParent.has(target));
  return own.filter(([, target]) => !isNodes(target)).map(([fd]) => fd);
}

function looksInherited(fd: number): boolean {
  try {
    return fstatSync(fd).isFile() || fd >= FIRST_HIGH_DESCRIPTOR;
  } catch {
    return false;
  }
}

/**
 * The descriptors above 2 that this process was started with. Node marks them to be closed in a child, so they
 * must be passed on by number. Call it before anything else is opened.
 */
export function extraDescriptors(): number[] {
  if (process.platform === 'win32') return [];
  const open =
    process.platform === 'linux'
      ? inheritedOnLinux()
      : readdirSync('/dev/fd').map(Number).filter(looksInherited);
  return open.filter((fd) => fd > 2);
}

/** The part of a child's `stdio` from 3 on, with `sourceOf(fd)` at each of these numbers. */
export function extraStdio(descriptors: number[], sourceOf: (fd: number) => number): (number | 'ignore')[] {
  return Array.from({ length: Math.max(2, ...descriptors) - 2 }, (_, index) =>
    descriptors.includes(index + 3) ? sourceOf(index + 3) : 'ignore',
  );
}

/** Closes this process's copy of a descriptor. A standard one is refilled, or the next file would take its place. */
export function release(fd: number): void {
  closeSync(fd);
  if (fd <= 2) openSync(devNull, 'r+');
}

/** The other end of a pipe learns that the job has closed it only if this process has closed it too. */
export function releasePipes(descriptors: number[]): void {
  for (const fd of descriptors) if (fstatSync(fd).isFIFO()) release(fd);
}

/**
 * Node's own `process.stdout` and `process.stderr` make a pipe non-blocking for every process that shares it, whose
 * writes then fail when it is full. Node opens them by itself, even to close a socket, so they are replaced.
 */
export function useBlockingOutput(): void {
  for (const [name, fd] of Object.entries({ stdout: 1, stderr: 2 })) {
    const write = (bytes: Buffer, _: string, done: () => void): void => {
      try {
        writeSync(fd, bytes);
      } catch {
        // A message that nobody reads must not change the exit status.
      }
      done();
    };
    Object.defineProperty(process, name, { value: new Writable({ write }) });
  }
}

export function areSameFile(first: number, second: number): boolean {
  const [one, other] = [fstatSync(first, { bigint: true }), fstatSync(second, { bigint: true })];
  return one.ino !== 0n && one.ino === other.ino && one.dev === other.dev;
}
