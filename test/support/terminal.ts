import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { removeFolder, scratchFolder } from './scratch.ts';
import { BIN, cleanEnv, type Env } from './server.ts';

/** A folder for the running test. */
export function testFolder(): string {
  const folder = scratchFolder();
  onTestFinished(() => removeFolder(folder));
  return folder;
}

/** Starts a program that ends with the running test at the latest. Its output so far is in the result. */
export function startProgram(program: string, args: string[], env: Env = {}) {
  const child = spawn(program, args, { env: cleanEnv(env) });
  onTestFinished(() => void child.kill());
  const running = {
    child,
    stdout: '',
    stderr: '',
    ended: once(child, 'close').then(([code]) => ({ code, stdout: running.stdout, stderr: running.stderr })),
  };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (running[name] += text));
  child.stdin.on('error', () => undefined);
  return running;
}

export const startCommand = (args: string[], env: Env = {}) =>
  startProgram(process.execPath, [BIN, ...args], env);

/** Runs a command to its end, with `input` piped in. */
export function pipeInto(args: string[], env: Env = {}, input: string | Buffer = '') {
  const { child, ended } = startCommand(args, env);
  child.stdin.end(input);
  return ended;
}

export const jsonLines = (text: string) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
