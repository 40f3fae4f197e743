import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { homeFolder } from '../../common/environment.ts';
import { readJson, writePrivately } from '../../common/json.ts';
import type { Wait } from '../harnesses/harness.ts';
import { shortHash } from './short-hash.ts';
import type { SessionRun } from '../run/session-run.ts';

const DUPLICATE_WINDOW_MS = 5000;
const RETENTION_MS = 30 * 86_400_000;

export const stateFolder = (): string => join(homeFolder(), 'hooks');

/** Returns undefined if the action fails. Hooks run concurrently, so another may have moved the file already. */
function attempt<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

const ageOf = (path: string): number => Date.now() - (attempt(() => statSync(path).mtimeMs) ?? 0);

/** Deletes the folders of old sessions that were killed, and so never cleaned up after themselves. */
export function forgetOldSessions(): void {
  for (const name of attempt(() => readdirSync(stateFolder())) ?? []) {
    const path = join(stateFolder(), name);
    if (ageOf(path) > RETENTION_MS) attempt(() => rmSync(path, { recursive: true }));
  }
}

/**
 * What the hooks of one session remember, as a folder in which each change is one atomic step:
 *
 * - `wait.ACTOR`: what the agent or a subagent is waiting for.
 * - `ask`: the feed has an ask for those waits. It becomes `answered.ID` until that is resolved.
 * - `run`: how the session's run stands. Its time of change is that of the last report.
 * - `claim.NAME`: a hook has just done this.
 * - `repeat-start`: the context from the start of the session is to be given once more.
 */
export class Session {
  readonly #folder: string;

  constructor(readonly id: string) {
    this.#folder = join(stateFolder(), id);
  }

  static of(harness: string, sessionId: string): Session {
    return new Session(shortHash(`${harness} ${sessionId}`));
  }

  /**
   * Returns false if another hook has just claimed this name. One event fires two hooks when they are installed
   * both for the user and for the project.
   */
  claim(name: string, lastsMs = DUPLICATE_WINDOW_MS): boolean {
    const file = `claim.${name}`;
    if (attempt(() => this.#create(file)) !== false) return true;
    if (ageOf(this.#path(file)) < lastsMs) return false;
    attempt(() => writeFileSync(this.#path(file), '.'));
    return true;
  }

  dropClaims(): void {
    this.#remove(this.#named('claim.'));
  }

  repeatStartLater(): void {
    attempt(() => this.#create('repeat-start'));
  }

  /** Returns true to only one hook after `repeatStartLater`, even if several run at once. */
  takeRepeatedStart(): boolean {
    try {
      unlinkSync(this.#path('repeat-start'));
      return true;
    } catch {
      return false;
    }
  }

  get run(): SessionRun | undefined {
    return readJson(this.#path('run')) as SessionRun | undefined;
  }

  /** The time since the run was last reported. */
  get quietMs(): number {
    return ageOf(this.#path('run'));
  }

  /**
   * Stores the run as it is about to be reported. An ask of the run that it leaves behind counts as answered. It
   * never throws, so that a failure raises its card even where nothing can be written.
   */
  saveRun(run: SessionRun): void {
    const ask = this.run?.ask;
    attempt(() => {
      if (ask && ask !== run.ask) this.#create(`answered.${ask}`);
      if (run.isOver) return this.#remove(['run']);
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writePrivately(this.#path('run'), run);
    });
  }

  /** Notes a heartbeat without writing the run, which could undo another hook's change. */
  touchRun(): void {
    attempt(() => utimesSync(this.#path('run'), new Date(), new Date()));
  }

  isOpen(ask: string): boolean {
    return this.ask === ask || this.run?.ask === ask;
  }

  addWait(actor: string | undefined, wait: Wait): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#path(`wait.${shortHash(actor ?? '')}`), JSON.stringify(wait));
  }

  oldestWait(): Wait | undefined {
    const paths = this.#named('wait.').map((name) => this.#path(name));
    const [oldest = ''] = paths.sort((one, other) => ageOf(other) - ageOf(one));
    return attempt(() => JSON.parse(readFileSync(oldest, 'utf8')) as Wait);
  }

  /** Ends an actor's wait. If that was the last one, it closes the ask and returns its id. */
  endWait(actor: string | undefined): string | undefined {
    this.#remove([`wait.${shortHash(actor ?? '')}`]);
    return this.#named('wait.').length === 0 ? this.#closeAsk() : undefined;
  }

  endAllWaits(): void {
    this.#remove(this.#named('wait.'));
    this.#closeAsk();
  }

  openAsk(): string | undefined {
    this.#create('ask');
    return this.ask;
  }

  /** The open ask's id. It comes from the file itself, so that hooks that race to open it agree. */
  get ask(): string | undefined {
    const stats = attempt(() => statSync(this.#path('ask'), { bigint: true }));
    return stats && shortHash(`${this.id} ${stats.ino} ${stats.mtimeNs}`);
  }

  answered(): string[] {
    return this.#named('answered.').map((name) => name.slice('answered.'.length));
  }

  markResolved(ask: string): void {
    this.#remove([`answered.${ask}`]);
  }

  /** Removes the session's folder, unless it still holds a file. */
  removeIfEmpty(): void {
    attempt(() => rmdirSync(this.#folder));
  }

  #closeAsk(): string | undefined {
    const { ask } = this;
    if (!ask) return undefined;
    return attempt(() => {
      renameSync(this.#path('ask'), this.#path(`answered.${ask}`));
      return ask;
    });
  }

  /** Creates an empty file, or returns false if it exists already. */
  #create(name: string): boolean {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    try {
      writeFileSync(this.#path(name), '', { flag: 'wx' });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      throw error;
    }
  }

  #named(prefix: string): string[] {
    return (attempt(() => readdirSync(this.#folder)) ?? []).filter((name) => name.startsWith(prefix));
  }

  #remove(names: string[]): void {
    for (const name of names) attempt(() => rmSync(this.#path(name)));
  }

  #path(name: string): string {
    return join(this.#folder, name);
  }
}
