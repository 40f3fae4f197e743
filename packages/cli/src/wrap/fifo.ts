import { spawnSync } from 'node:child_process';
import { constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Pipe {
  reader: Socket;
  /** The descriptor to give a child, and then to close. */
  writer: number;
}

function pipeIn(parent: string): Pipe | undefined {
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(parent, 'agent-center-'));
    const path = join(folder, 'output');
    // `command -p` finds the program whatever PATH the job is given.
    spawnSync('/bin/sh', ['-c', 'command -p mkfifo "$0"', path]);
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    return { reader: new Socket({ fd, readable: true, writable: false }), writer };
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true });
  }
}

/**
 * Node's "pipes" to a child are sockets, and on Linux a script's `echo > /dev/stderr` fails on a socket. This
 * makes a real pipe, or returns undefined where one is not needed or cannot be made.
 */
export function realPipe(): Pipe | undefined {
  return process.platform === 'linux' ? (pipeIn(tmpdir()) ?? pipeIn('/dev/shm')) : undefined;
}
