// Formats, lints or type-checks the Python. Without its tools this says so and passes, except in CI.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { lacks, pathOf, type Program } from '../test/support/programs.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

function run(program: Program, args: string[], cwd = ROOT): void {
  if (spawnSync(pathOf(program), args, { cwd, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}

/** Each environment has one of the two frameworks, so the files for the other are left out. */
function mypy(environment: Program, leftOut: string): void {
  const cache = join(ROOT, 'node_modules/.cache/mypy', environment);
  const args = ['--python-executable', pathOf(environment), '--exclude', leftOut, '--cache-dir', cache];
  run('mypy', [...args, '--no-error-summary'], join(ROOT, 'clients/python'));
}

const TASKS = {
  format(): void {
    run('ruff', ['check', '--quiet', '--select', 'I', '--fix']);
    run('ruff', ['format', '--quiet']);
  },
  lint(): void {
    run('ruff', ['check', '--quiet']);
    run('ruff', ['format', '--quiet', '--check']);
  },
  typecheck(): void {
    mypy('python', 'openai_agents');
    mypy('python-openai-agents', 'langgraph|_graph_run');
  },
};

if (!lacks('ruff', 'mypy', 'python-openai-agents')) TASKS[process.argv[2] as keyof typeof TASKS]();
