import type { Run, RunStep } from '@agent-center/client';
import { ageOf, localTime, oneLine, shortDuration } from '../common/output.ts';
import { ID_COLUMN } from './columns.ts';

const nameOf = ({ name, run_id }: Run): string => name ?? run_id;

export const RUN_COLUMNS: Record<string, (run: Run) => string | undefined> = {
  ...ID_COLUMN,
  STATE: ({ state }) => state,
  AGE: ({ state_since }) => ageOf(state_since),
  AGENT: ({ agent_slug }) => agent_slug,
  NAME: nameOf,
  BRANCH: ({ branch }) => branch ?? undefined,
  TERMINAL: ({ terminal }) => terminal ?? undefined,
  DETAIL: ({ ask, detail }) => ask?.title ?? detail ?? undefined,
};

function tokensOf({ input_tokens, output_tokens }: Run): string {
  return Object.entries({ in: input_tokens, out: output_tokens })
    .flatMap(([way, count]) => (count === null ? [] : `${count.toLocaleString('en')} ${way}`))
    .join(', ');
}

/** A line for each thing that is known of a run. */
export function factLines(run: Run): string[] {
  const { ask, ended_at, expected_by, started_at } = run;
  const facts = {
    Run: nameOf(run),
    'Run id': run.run_id,
    Agent: `${run.agent_slug} (in ${run.fleet})`,
    State: `${run.state} since ${localTime(run.state_since)}`,
    Detail: run.detail,
    Asks: ask && `${ask.title} (card ${ask.id})`,
    Started: localTime(started_at),
    Took: ended_at && shortDuration(Date.parse(ended_at) - Date.parse(started_at)),
    'Due by': expected_by && localTime(expected_by),
    Folder: run.folder,
    Branch: run.branch,
    Terminal: [run.terminal, run.terminal_link].filter(Boolean).join(', '),
    Link: run.link,
    Tokens: tokensOf(run),
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? oneLine(label.padEnd(10) + value) : []));
}

function summaryOf(step: RunStep): string {
  switch (step.kind) {
    case 'post': {
      const verb = step.category === 'attention' ? 'Asked' : 'Posted';
      return `${verb}: ${step.title} (card ${step.card_id}, ${step.card_state})`;
    }
    case 'ask_ended':
      return `Ask ended: ${step.title} (card ${step.card_id})`;
    case 'state':
      return `Now ${step.state}${step.detail ? `: ${step.detail}` : ''}`;
  }
}

/** A body is indented, so that none of its lines can pass for a step. */
export function stepLines(step: RunStep): string[] {
  const time = localTime(step.at);
  const body = step.kind === 'post' && step.body ? step.body.split(/\r?\n/) : [];
  const indent = ' '.repeat(time.length + 4);
  return [`${time}  ${summaryOf(step)}`, ...body.map((line) => (indent + line).trimEnd())].map(oneLine);
}
