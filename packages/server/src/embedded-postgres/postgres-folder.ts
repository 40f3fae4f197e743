import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chown, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pg from 'pg';
import type { Account } from './installation.ts';
import { restoreOwnership } from './ownership.ts';
import { findPrograms, postgresAccount, type Run } from './programs.ts';

const USER = 'agent_center';

/** Trigram search needs a locale that knows what a letter is. */
const LETTER_LOCALES: Partial<Record<NodeJS.Platform, string>> = { darwin: 'en_US.UTF-8', win32: 'en-US' };

const SETTINGS = [
  'listen_addresses=127.0.0.1',
  'unix_socket_directories=',
  'random_page_cost=1.1',
  'log_checkpoints=off',
];

/** A folder with a Postgres in it: `data`, `password` and `log`. */
export class PostgresFolder {
  private constructor(
    readonly path: string,
    private readonly account: Account | undefined,
    private readonly run: Run,
    private readonly password: string,
  ) {}

  /** Creates the database on first use. */
  static async open(path: string): Promise<PostgresFolder> {
    const account = postgresAccount();
    const run = await findPrograms(dirname(path), account);
    const passwordFile = join(path, 'password');
    if (!existsSync(join(path, 'data'))) {
      await mkdir(path, { recursive: true, mode: 0o700 });
      await writeFile(passwordFile, randomBytes(24).toString('hex'), { mode: 0o600 });
      if (account) for (const owned of [path, passwordFile]) await chown(owned, account.uid, account.gid);

      // The folder gets its final name only once it is complete, so an interrupted first start simply runs again.
      await rm(join(path, 'data.new'), { recursive: true, force: true });
      await run('initdb', path, (folder) => [
        `--pgdata=${folder}/data.new`,
        `--username=${USER}`,
        `--pwfile=${folder}/password`,
        '--auth=scram-sha-256',
        '--encoding=UTF8',
        '--locale=C',
        `--lc-ctype=${LETTER_LOCALES[process.platform] ?? 'C.UTF-8'}`,
      ]);
      await rename(join(path, 'data.new'), join(path, 'data'));
    }
    return new PostgresFolder(path, account, run, (await readFile(passwordFile, 'utf8')).trim());
  }

  get logFile(): string {
    return join(this.path, 'log');
  }

  urlOn(port: number, database = 'postgres'): string {
    return `postgresql://${USER}:${this.password}@127.0.0.1:${port}/${database}`;
  }

  /** The server that this folder's pid file names, if it is running. In a copy, see `dropCopiedPidFile`. */
  async running(): Promise<{ pid: number; port: number } | undefined> {
    const lines = await readFile(join(this.path, 'data/postmaster.pid'), 'utf8').catch(() => '');
    const [pid, , , port] = lines.split('\n').map(Number);
    if (!pid || !port) return undefined;
    // After a reboot or in a new container, that id may be another program's.
    const alive =
      process.platform === 'linux'
        ? (await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')).includes('bin/postgres')
        : await this.#control('status').then(
            () => true,
            () => false,
          );
    return alive ? { pid, port } : undefined;
  }

  /**
   * A copy of a folder that was in use has the original's pid file and password, so the original's server would
   * pass for its own. Only a server that sees a new file here is. This throws if the server cannot be asked.
   */
  async dropCopiedPidFile(): Promise<void> {
    const running = await this.running();
    if (!running) return;
    const name = `probe-${randomBytes(8).toString('hex')}`;
    const client = new pg.Client(this.urlOn(running.port)).on('error', () => undefined);
    await client.connect();
    try {
      await writeFile(join(this.path, 'data', name), '');
      const { rows } = await client.query<{ is_copy: boolean }>(
        'SELECT (pg_stat_file($1, true)).size IS NULL AS is_copy',
        [name],
      );
      // Another process may have started this copy's own server meanwhile.
      if (rows[0]?.is_copy && (await this.running())?.pid === running.pid)
        await rm(join(this.path, 'data/postmaster.pid'), { force: true });
    } finally {
      await Promise.all([client.end(), rm(join(this.path, 'data', name), { force: true })]);
    }
  }

  /** Starts the server. The caller must first check that none is `running`. */
  async start(port: number, settings: readonly string[] = []): Promise<void> {
    for (const folder of [this.path, join(this.path, 'data')]) await restoreOwnership(folder, this.account);
    await rm(join(this.path, 'data/postmaster.pid'), { force: true });
    if (existsSync(this.logFile)) await rename(this.logFile, `${this.logFile}.previous`);
    // Postgres never touches this file again, so its change time differs only in a copy. That shows the store a restore.
    const { ctimeMs } = await stat(join(this.path, 'data/PG_VERSION'));
    const options = [`port=${port}`, `agent_center.folder=${Math.floor(ctimeMs)}`, ...SETTINGS, ...settings]
      .map((setting) => `-c ${setting}`)
      .join(' ');
    await this.run('pg_ctl', this.path, (folder) => [
      'start',
      '-D',
      `${folder}/data`,
      '-l',
      `${folder}/log`,
      '-t',
      '600',
      '-o',
      options,
    ]).catch((error: unknown) => this.#explainFailedStart(error));
  }

  async stop(): Promise<void> {
    if (await this.running()) await this.#control('stop', '-m', 'fast');
  }

  /** pg_ctl says only to read the log, which does not exist if it failed before Postgres ran. */
  async #explainFailedStart(cause: unknown): Promise<never> {
    const log = await readFile(this.logFile, 'utf8').catch(() => '');
    const fatal = /(?:FATAL|PANIC): +(.+)/.exec(log)?.[1];
    if (!log) throw cause;
    throw new Error(fatal ? `${fatal}. ${this.logFile} says more` : `${this.logFile} says why`, { cause });
  }

  #control(...args: string[]): Promise<void> {
    return this.run('pg_ctl', this.path, (folder) => [...args, '-D', `${folder}/data`]);
  }
}
