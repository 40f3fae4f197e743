import { formatDuration } from '@agent-center/contracts';
import { UserError } from '@agent-center/runtime/user-error';

const DEFAULT_LONG_TURN_SECONDS = 60;

export interface RunFlags {
  yourTurn?: boolean;
  /** In milliseconds. */
  yourTurnAfter?: number;
  taskWords?: boolean;
}

/** What the person chose for runs. The hook's line holds it, so that a later install keeps it. */
export interface RunChoices {
  longTurnSeconds?: number;
  hasTaskWords: boolean;
}

function longTurnOf(installedHook: string, { yourTurn, yourTurnAfter }: RunFlags): number | undefined {
  if (yourTurn === false) {
    if (yourTurnAfter === undefined) return undefined;
    throw new UserError('Give either --no-your-turn or --your-turn-after.');
  }
  if (yourTurnAfter !== undefined) return Math.round(yourTurnAfter / 1000);
  const [, installed] = / --your-turn-after (\d+)/.exec(installedHook) ?? [];
  if (installed) return Number(installed);
  return yourTurn ? DEFAULT_LONG_TURN_SECONDS : undefined;
}

export function runChoices(flags: RunFlags, installedHook = ''): RunChoices {
  return {
    longTurnSeconds: longTurnOf(installedHook, flags),
    hasTaskWords: flags.taskWords ?? !installedHook.includes(' --no-task-words'),
  };
}

export function runArgs({ longTurnSeconds, hasTaskWords }: RunChoices): string[] {
  return [
    ...(longTurnSeconds === undefined ? [] : ['--your-turn-after', String(longTurnSeconds)]),
    ...(hasTaskWords ? [] : ['--no-task-words']),
  ];
}

export function describeRunChoices({ longTurnSeconds, hasTaskWords }: RunChoices): string {
  const words = hasTaskWords
    ? "named after its task's first words (--no-task-words leaves them out)"
    : 'with no words of its prompts';
  const row = `Each session shows under Now, ${words}.`;
  if (longTurnSeconds === undefined) return `${row} Add --your-turn for a ping when a long turn ends.`;
  const turn = longTurnSeconds ? `A turn of ${formatDuration(longTurnSeconds)} or more` : 'Every turn';
  return [
    `${row} ${turn} raises a high-priority ask when it ends.`,
    'A device gets only urgent cards until you lower its lowest priority, under Push in the dashboard.',
  ].join('\n');
}
