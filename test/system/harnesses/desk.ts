import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BIN, type Env } from '../../support/server.ts';
import { startProgram, testFolder } from '../../support/terminal.ts';

/** Someone's home and project, with a space and a quote in both paths. */
export function desk(settings: Env = {}) {
  const HOME = join(testFolder(), "the user's home");
  const project = join(HOME, 'my shop');
  mkdirSync(project, { recursive: true });

  /** Runs a shell line in the project, as a harness does. */
  function shell(line: string, args: string[] = [], env: Env = {}) {
    return startProgram('sh', ['-c', `cd "$0" && ${line}`, project, ...args], { HOME, ...env });
  }
  return {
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
