import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { BIN, type Env } from '../../support/server.ts';
import { startProgram, testFolder } from '../../support/terminal.ts';

const preloading = (file: string) => `--import=${new URL(file, import.meta.url).href}`;

export const SLOW_TIMERS = { NODE_OPTIONS: preloading('slow-timers.js') };

/** Variables for a hook whose own time limit is being tested. */
export const REAL_TIMERS = { NODE_OPTIONS: undefined };

/** When the running test finishes, hangs up on the programs that `end-with-test.js` connected, and waits for their end. */
function endProgramsWithTest(path: string): void {
  const programs = new Set<Socket>();
  const server = createServer((socket) => {
    programs.add(socket.on('error', () => undefined).resume());
  }).listen(path);
  onTestFinished(async () => {
    server.close();
    for (const socket of programs) socket.end();
    await once(server, 'close');
  });
}

/** Someone's home and project, with a space and a quote in both paths. */
export function userHome(settings: Env = {}) {
  const folder = testFolder();
  const HOME = join(folder, "the user's home");
  const project = join(HOME, 'my shop');
  mkdirSync(project, { recursive: true });

  const TEST_SOCKET = join(folder, 'socket');
  // Vitest runs the later of two clean-ups first, so this comes before the folder's removal.
  endProgramsWithTest(TEST_SOCKET);

  /** Runs a shell line in the project, as a harness does. */
  function shell(line: string, args: string[] = [], env: Env = {}) {
    const NODE_OPTIONS = `${preloading('end-with-test.js')} ${env.NODE_OPTIONS ?? ''}`;
    const variables = { HOME, TEST_SOCKET, ...env, NODE_OPTIONS };
    return startProgram('/bin/sh', ['-c', `cd "$0" && ${line}`, project, ...args], variables);
  }
  /** The last thing that doctor says of the hooks. Its PATH is empty unless given, so that it runs no harness of this machine. */
  async function checksHooks({ PATH = '/nonexistent' } = {}) {
    const doctor = shell('exec "$@"', [process.execPath, BIN, 'doctor', '--json'], { PATH });
    return JSON.parse((await doctor.ended).stdout).at(-1);
  }
  return {
    checksHooks,
    HOME,
    project,
    shell,
    run: (args: string[], env = settings) => shell('exec "$@"', [process.execPath, BIN, ...args], env).ended,
    read: (path: string) => readFileSync(join(HOME, path), 'utf8'),
    has: (path: string) => existsSync(join(HOME, path)),
    write(path: string, text: string) {
      mkdirSync(dirname(join(HOME, path)), { recursive: true });
      writeFileSync(join(HOME, path), text);
    },
    /** The text of every file but Agent Center's own, by path. */
    files: () =>
      Object.fromEntries(
        readdirSync(HOME, { recursive: true, encoding: 'utf8' })
          .filter((path) => !path.startsWith('.agent-center') && statSync(join(HOME, path)).isFile())
          .map((path) => [path, readFileSync(join(HOME, path), 'utf8')]),
      ),
  };
}

/** Installs, and returns what fires the hook that was installed. Each time, that must exit 0 with no complaint. */
export async function installed(harness: string, env: Env, flags: string[] = []) {
  const home = userHome(env);
  const [, command] = /^Hook: (.*)$/m.exec(
    (await home.run(['install', harness, ...flags, '--dry-run'])).stdout,
  );
  await home.run(['install', harness, ...flags]);
  async function fire(payload: object, variables = {}): Promise<string> {
    expect(Object.values(home.files()).join()).toContain(payload['hook_event_name']);
    const { child, ended } = home.shell(command, [], { ...SLOW_TIMERS, ...variables });
    // Left open, as some harnesses leave it.
    child.stdin.write(`\ufeff${JSON.stringify(payload)}\r\n`);
    const { code, stdout, stderr } = await ended;
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout;
  }
  return Object.assign(fire, { home });
}
