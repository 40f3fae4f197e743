// Formats, lints or type-checks the Python. Without its tools this says so and passes, except in CI.
import { spawnSync } from 'node:child_process';
import { lacks, pathOf, type Program } from '../test/support/programs.ts';
import { inRoot, ROOT } from './tools.js';

function run(program: Program, args: string[], cwd = ROOT): void {
  if (spawnSync(pathOf(program), args, { cwd, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}

/** Each environment has one of the two frameworks, so the files for the other are left out. */
function mypy(environment: Program, leftOut: string): void {
  const cache = inRoot('node_modules/.cache/mypy', environment);
  const args = ['--python-executable', pathOf(environment), '--exclude', leftOut, '--cache-dir', cache];
  run('mypy', [...args, '--no-error-summary'], inRoot('clients/python'));
}

const TASKS: Record<string, () => void> = {
  format() {
    run('ruff', ['check', '--quiet', '--select', 'I', '--fix']);
    run('ruff', ['format', '--quiet']);
  },
  lint() {
    run('ruff', ['check', '--quiet']);
    run('ruff', ['format', '--quiet', '--check']);
  },
  typecheck() {
    mypy('python', 'openai_agents');
    mypy('python-openai-agents', 'langgraph|_graph_run');
  },
};

if (!lacks('ruff', 'mypy', 'python-openai-agents')) TASKS[process.argv[2]]();
