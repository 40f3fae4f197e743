import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { pathOf } from './programs.ts';

/** Runs Python with only the variables given, and resolves with its output. A failure's message has all of it. */
export async function python(
  args: string[],
  env: Record<string, string> = {},
  program: 'python' | 'python-openai-agents' = 'python',
): Promise<string> {
  // Compiled modules are shared between runs, since the environments have none and may not be writable.
  const PYTHONPYCACHEPREFIX = join(tmpdir(), `agent-center-pycache-${process.getuid()}`);
  const { stdout } = await promisify(execFile)(pathOf(program), args, {
    env: { PATH: process.env.PATH, PYTHONPYCACHEPREFIX, ...env },
  }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}
