import { accessSync, closeSync, constants, existsSync, openSync, readSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** How a job that could not start ended, with the exit code that a shell gives for the same cause. */
export interface StartFailure {
  code: 126 | 127;
  ending: string;
}

/** Linux reads no more of a `#!` line than this. */
const MAX_SHEBANG_BYTES = 256;

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The file that a program's name stands for, even if it cannot be run. */
function locate(program: string): string | undefined {
  if (program.includes('/')) return existsSync(program) ? program : undefined;
  const paths = (process.env.PATH ?? '/usr/bin:/bin').split(delimiter).map((folder) => join(folder, program));
  return paths.find(isExecutable) ?? paths.find((path) => existsSync(path) && statSync(path).isFile());
}

function firstLineOf(path: string): string {
  try {
    const [fd, bytes] = [openSync(path, 'r'), Buffer.alloc(MAX_SHEBANG_BYTES)];
    const length = readSync(fd, bytes);
    closeSync(fd);
    return bytes.toString('utf8', 0, length).split('\n')[0] ?? '';
  } catch {
    return '';
  }
}

function faultInShebang(line: string): [StartFailure['code'], string] | undefined {
  const [, interpreter, argument] = /^#![ \t]*([^ \t]+)[ \t]*(.*)/s.exec(line) ?? [];
  if (!interpreter) return undefined;
  if (line.endsWith('\r')) return [127, 'it has Windows line endings (CRLF). Convert them to LF'];
  if (!existsSync(interpreter)) return [127, `its interpreter ${interpreter} was not found`];
  if (!isExecutable(interpreter)) return [126, `its interpreter ${interpreter} is not executable`];
  if (interpreter.endsWith('/env') && argument && /^\w[\w.-]*$/.test(argument) && !locate(argument))
    return [127, `its interpreter ${argument} is not on PATH`];
  return undefined;
}

/** Why a program cannot be run, if its file shows a reason. The system says only "not found" for several. */
export function whyUnrunnable(program: string): StartFailure | undefined {
  const path = locate(program);
  if (!path) return { code: 127, ending: `${program} was not found` };
  const because = (code: StartFailure['code'], cause: string): StartFailure => ({
    code,
    ending: `${program} cannot be run: ${cause}`,
  });
  if (statSync(path).isDirectory()) return because(126, 'it is a directory');
  if (!isExecutable(path)) return because(126, 'it is not executable. Allow that with chmod +x');
  const fault = faultInShebang(firstLineOf(path));
  return fault && because(...fault);
}

export function startFailure(program: string, { code }: NodeJS.ErrnoException): StartFailure {
  // A program that is there and "not found" was built for another C library, such as musl or glibc.
  const fallback: StartFailure =
    code === 'ENOENT'
      ? { code: 127, ending: `${program} cannot be run: the loader that it was built for was not found` }
      : { code: 126, ending: `${program} cannot be run (${code})` };
  return whyUnrunnable(program) ?? fallback;
}
