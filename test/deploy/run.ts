import { execFile, type ExecFileOptions } from 'node:child_process';

/** Resolves with what it printed, and rejects with all of its output if it fails. */
export function run(command: string, args: string[], options: ExecFileOptions, input = ''): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(command, args, { ...options, encoding: 'utf8' }, (error, stdout) =>
      error ? reject(new Error(`${error.message}${stdout}`)) : resolve(stdout),
    )
      .stdin.on('error', () => undefined)
      .end(input);
  });
}
