// A job must behave under `wrap` and `run` as it does without them. Each shell here has a session of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { titles } from '../support/cards.ts';
import { ownServer } from '../support/own-server.ts';
import { BIN, cleanEnv, type Env } from '../support/server.ts';
import { teamOn } from '../support/team.ts';
import { testFolder } from '../support/terminal.ts';

const test = teamOn(ownServer()).skipIf(process.platform !== 'linux');
const WRAP = `'${process.execPath}' '${BIN}' wrap job`;
/** Shell code that waits for a file. It gives up if the test's folder is gone. */
const awaitFile = (name: string) => `until [ -e ${name} ] || [ ! -d "$PWD" ]; do sleep 0.02; done`;

function startSession([program, ...args]: string[], env: Env) {
  const folder = testFolder();
  const child = spawn(program, args, { cwd: folder, env: cleanEnv(env), detached: true });
  onTestFinished(() => void (child.exitCode ?? child.signalCode ?? process.kill(-child.pid, 'SIGKILL')));
  const session = { child, folder, output: '', closed: once(child, 'close') };
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('latin1').on('data', (text) => (session.output += text));
  return session;
}

const startShell = (line: string, env: Env) => startSession(['bash', '-c', line], env);

async function outputOf(line: string, env: Env): Promise<string> {
  const session = startShell(line, env);
  await session.closed;
  return session.output;
}

const stateOf = (pid: number | string) =>
  existsSync(`/proc/${pid}`) ? /^State:\s(.)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] : 'Z';

test.for([
  [
    'two outputs to one file keep their order',
    `WRAP sh -c 'for n in 1 2 3; do echo out; echo err >&2; done' >log 2>&1; cat log`,
    'out\nerr\n'.repeat(3),
  ],
  ['bytes pass as they are', String.raw`WRAP printf '\377\0\r\033[1m'`, '\xff\0\r\x1b[1m'],
  [
    'it has the same descriptors, and only the input that it reads is used',
    // Long numbers are left out, since whatever runs the tests may have left one open.
    `printf 'a\\nb\\n' | { WRAP sh -c 'read x; cat <&4 >&3; ls /proc/self/fd | grep -v ...' 3>f 4<<<4 40<f; cat - f; }`,
    '0\n1\n2\n3\n4\n40\n5\nb\n4\n',
  ],
  [
    'a pipe that it closes is closed',
    `WRAP sh -c 'exec >&- 3>&-; ${awaitFile('seen')}' 3>&1 | { cat; touch seen; echo closed; }`,
    'closed\n',
  ],
  ['a reader that leaves ends it', 'WRAP yes | head -1; echo ${PIPESTATUS[0]}', 'y\n141\n'],
  [
    'a shared pipe stays blocking',
    `{ WRAP sh -c 'kill -INT $$'; grep flags /proc/self/fdinfo/1; } 2>&1 | cat`,
    'flags:\t01\n',
  ],
  [
    'a child that outlives it can go on writing',
    `{ WRAP sh -c '(${awaitFile('ended')}; echo late) &'; echo ended; touch ended; } | cat`,
    'ended\nlate\n',
  ],
  [
    'signals that a script ignores stay ignored',
    `trap '' HUP TERM; WRAP sh -c 'kill -HUP $$; kill $$; echo alive'; echo $?`,
    'alive\n0\n',
  ],
  ['a script with no #! line runs', 'echo echo ran >job; chmod +x job; WRAP ./job', 'ran\n'],
])('%s', async ([, line, expected], { env }) => {
  const outputs = ['', `${WRAP} --`].map((wrap) => outputOf(line.replace('WRAP', wrap), env));
  expect(await Promise.all(outputs)).toEqual([expected, expected]);
});

test('output that is lost on a full disk is a failure, though the job did not see it', async ({
  env,
  inbox,
}) => {
  expect(await outputOf(`${WRAP} -- echo dump >/dev/full; echo $? >&2`, env)).toMatch(/ENOSPC.*\n1\n$/);
  expect(titles(await inbox.cards())).toEqual(['job failed: its output could not be written (ENOSPC)']);
});

test('a script with Windows line endings is told from one that is missing', async ({ env, inbox }) => {
  const line = String.raw`printf '#!/bin/sh\r\n' >job; chmod +x job; ${WRAP} -- ./job; echo $? >&2`;
  expect(await outputOf(line, env)).toMatch(/^error: .*CRLF.*\n127\n$/);
  expect(titles(await inbox.cards())[0]).toContain('./job cannot be run: it has Windows line endings');
});

describe('signals', () => {
  const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGALRM', 'SIGWINCH', 'SIGTTIN'];
  const PRINT_SIGNALS = `
    for (const name of ${JSON.stringify(SIGNALS)}) process.on(name, () => console.log(name));
    process.stdin.resume();
    console.log('ready');`;

  test.for([
    ['its group', -1],
    ['`wrap` alone', 1],
  ] as const)('each one to %s reaches the job once', async ([, sign], { env, inbox }) => {
    const node = process.execPath;
    const session = startSession([node, BIN, 'wrap', 'job', '--', node, '-e', PRINT_SIGNALS], env);
    await expect.poll(() => session.output).toBe('ready\n');

    for (const signal of SIGNALS) process.kill(sign * session.child.pid, signal);
    await expect.poll(() => session.output.split('\n').length).toBeGreaterThan(SIGNALS.length + 1);
    // Signals are forwarded in order, so a second copy of any would arrive before this one.
    session.child.kill('SIGUSR2');

    expect(await session.closed).toEqual([null, 'SIGUSR2']);
    expect(session.output.trim().split('\n').sort()).toEqual([...SIGNALS, 'ready'].sort());
    expect(titles(await inbox.cards())).toEqual(['job failed: ended by SIGUSR2']);
  });

  test('SIGKILL to `run` ends the job too', async ({ env }) => {
    const job = ['sh', '-c', 'echo $$; exec sleep 60'];
    const session = startSession([process.execPath, BIN, 'run', 'jobs', '--', ...job], env);
    await expect.poll(() => session.output).toMatch(/^\d+\n/);
    session.child.kill('SIGKILL');
    await expect.poll(() => stateOf(session.output.trim())).toBe('Z');
  });
});

describe('at a terminal', () => {
  function openTerminal(env: Env) {
    const session = startSession(['script', '-qc', 'exec bash --norc +o history', '/dev/null'], {
      ...env,
      TERM: 'dumb',
    });
    /** Types the keys, and waits until what follows them shows `reply`. */
    async function type(keys: string, reply: RegExp): Promise<RegExpExecArray> {
      const from = session.output.length;
      session.child.stdin.write(keys);
      await expect.poll(() => session.output.slice(from)).toMatch(reply);
      return reply.exec(session.output.slice(from));
    }
    return { ...session, type };
  }

  test('the job has the terminal, and Ctrl-Z, fg and Ctrl-C work', async ({ env, inbox }) => {
    const { type } = openTerminal(env);
    const job = `sh -c '[ -t 0 -a -t 1 -a -t 2 ] && echo job $$; read x </dev/tty; echo "got $x"; read x'`;
    const [, pid] = await type(`${WRAP} -- ${job}\n`, /job (\d+)/);

    await type('\x1a', /Stopped/);
    expect(stateOf(pid)).toBe('T');
    await type('fg\n', /wrap job/);
    await type('this\n', /got this/);
    await type('\x03', /[$#] $/);
    await type('echo status $?\n', /status 130/);

    expect(await inbox.cards()).toMatchObject([
      { title: 'job failed: ended by SIGINT', body: expect.stringContaining('--capture') },
    ]);
    await type(`${WRAP} --capture -- sh -c 'echo disk full; false'; echo status $?\n`, /status 1/);
    expect((await inbox.cards())[0].body).toContain('disk full');
  });

  test('when it closes, only the jobs under nohup go on', async ({ env, inbox }) => {
    const { child, closed, folder, type } = openTerminal(env);
    const start = (name: string) => `${WRAP}-${name} -- sh job ${name} >/dev/null 2>&1 &`;
    writeFileSync(join(folder, 'job'), `touch $1; ${awaitFile('closed')}; exit 3`);
    // Unlike bash, dash leaves no sign of nohup in the environment.
    writeFileSync(join(folder, 'start'), `nohup ${start('dash')} wait`);
    await type(`nohup ${start('bash')} sh start & ${start('plain')}\n`, /\[3\]/);
    await expect
      .poll(() => ['bash', 'dash', 'plain'].every((name) => existsSync(join(folder, name))))
      .toBe(true);

    child.kill('SIGKILL');
    await closed;
    await expect.poll(async () => titles(await inbox.cards())).toEqual(['job-plain failed: ended by SIGHUP']);
    writeFileSync(join(folder, 'closed'), '');

    await expect
      .poll(async () => titles(await inbox.cards()).sort())
      .toEqual([
        'job-bash failed: exit code 3',
        'job-dash failed: exit code 3',
        'job-plain failed: ended by SIGHUP',
      ]);
  });
});
