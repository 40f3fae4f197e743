import type { WeighedClause } from '../clauses.ts';
import type { Evidence } from '../evidence.ts';
import { environmentCalled, isRegion } from './environments.ts';
import { hostName, isHost } from './hosts.ts';
import { subjectOf } from './names.ts';
import { isOrdinary } from './ordinary-words.ts';
import { serviceIn } from './service.ts';
import { around, type Word, wordsOf } from './words.ts';

/** Folders that every machine has. Without the machine's name, two of them need not be on one disk. */
const ON_EVERY_MACHINE = /^\/(?:tmp|var\/tmp|home|root|users|usr|app|workspace|dev|etc|run|proc)(?:\/|$)/;

/** Folders in which each entry is a volume of its own. */
const HOLDS_VOLUMES = /^\/(?:mnt|media|volumes|srv|nfs|net|exports?|var|opt)$/;

/** Folders that are usually one volume, with a folder in it for each job. */
const IS_ONE_VOLUME =
  /^\/(?:scratch|cache|builds?|artifacts|backups?|checkpoints|uploads|work|workdir|logs)$/;

const KIND_OF_MACHINE = /^(?:runner|node|worker|host|machine|server|vm)$/;
const IDENTIFIER = /^[a-z]+(?:-[a-z0-9]+|\d+)(?:-[a-z0-9]+)*$/;

const MACHINE_FOLLOWS =
  /\b(?:on|of|host|node|machine|server|runner|volume|pvc|disk|instance)(?::| is)? (?:the )?$|\bprocess \d+ \($/;
const MACHINE_PRECEDES = /^(?::| (?:is|has|ran|keeps|disk|volume|root|out of|reports)\b)/;

/** The machine, volume or server that ran out of room: "runner-1", "/mnt/build" or "runner-1:/mnt/build". */
export function machineIn({ sort, clauses }: Evidence): string | undefined {
  const [machines, volumes] = [new Set<string>(), new Set<string>()];
  for (const clause of clauses) {
    const words = wordsOf(clause);
    for (const [at, word] of words.entries()) {
      const [, host, path] = /^(?:([a-z][\w.-]*):)?(\/[\w.-].*)$/.exec(word.lower) ?? [];
      const volume = path && volumeOf(path);
      if (volume) volumes.add(volume);
      const machine = path ? host : machineCalled(word, words[at + 1], clause);
      if (machine) machines.add(machine);
    }
  }
  if (machines.size > 1) return undefined;
  const [machine] = machines;
  if (sort === 'memory') return machine ?? serviceIn({ sort, clauses }, ['host', 'server', 'identifier']);

  const [volume = '', ...others] = [...volumes].sort();
  if (others.some((other) => !other.startsWith(`${volume}/`))) return machine;
  // The system's own folders are on the machine's own disk, which most asks name by the machine alone.
  if (machine) return volume && !/^\/(?:var|opt)\b/.test(volume) ? `${machine}:${volume}` : machine;
  return volume || undefined;
}

/** The volume that a path is most likely on, which its first folders name. */
export function volumeOf(path: string): string | undefined {
  if (ON_EVERY_MACHINE.test(path)) return undefined;
  const [first, second, third] = path.split('/').filter(Boolean);
  if (!second || IS_ONE_VOLUME.test(`/${first}`)) return first && `/${first}`;
  if (first === 'var' && second === 'lib' && third) return `/var/lib/${third}`;
  const isFileOrRun = /\.|\d{3}/.test(second);
  return isFileOrRun && !HOLDS_VOLUMES.test(`/${first}`) ? `/${first}` : `/${first}/${second}`;
}

function machineCalled(word: Word, next: Word | undefined, clause: WeighedClause): string | undefined {
  const name = word.lower;
  const number = next?.start === word.end + 1 ? /^#?(\d{1,4})$/.exec(next.lower)?.[1] : undefined;
  if (number && KIND_OF_MACHINE.test(name)) return `${name}-${number}`;
  if (isOrdinary(name) || isRegion(name) || environmentCalled(name)) return undefined;

  const { before, after } = around(clause, word.start, word.end);
  const isMachine =
    isHost(name) || IDENTIFIER.test(name)
      ? MACHINE_FOLLOWS.test(before) || MACHINE_PRECEDES.test(after)
      : /^[a-z]+$/.test(name) && /\b(?:full|space|left|memory) on $/.test(before);
  const thing = isMachine ? hostName(name) : undefined;
  return thing && subjectOf(thing);
}
