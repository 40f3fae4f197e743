import type { Run, RunState } from '@agent-center/contracts';
import { isTerminalLink } from '@agent-center/contracts/terminal-link';
import {
  CircleCheck,
  CircleDashed,
  CirclePause,
  CirclePlay,
  CircleX,
  MessageCircleQuestion,
} from '@lucide/vue';
import type { Component } from 'vue';
import { DAY, duration, HOUR, MINUTE } from '../format/time.ts';

export interface Status {
  label: string;
  icon: Component;
  tone?: 'accent' | 'danger' | 'warning' | 'success';
}

export const STATUSES: Record<RunState | 'asking', Status> = {
  asking: { label: 'Needs you', icon: MessageCircleQuestion, tone: 'accent' },
  waiting: { label: 'Waiting', icon: CirclePause, tone: 'accent' },
  working: { label: 'Working', icon: CirclePlay, tone: 'success' },
  done: { label: 'Done', icon: CircleCheck },
  failed: { label: 'Failed', icon: CircleX, tone: 'danger' },
  lost: { label: 'Lost', icon: CircleDashed, tone: 'warning' },
};

/** A run that has failed may have left an ask open, and has still failed. */
export const isAsking = ({ state, ask }: Run): boolean => state === 'waiting' && ask !== null;

export const statusOf = (run: Run): Status => STATUSES[isAsking(run) ? 'asking' : run.state];

export const nameOf = ({ name, run_id }: Run): string => name ?? run_id;

export const hasPlace = ({ folder, branch, terminal, terminal_link }: Run): boolean =>
  Boolean(folder ?? branch ?? terminal ?? terminal_link);

/** The two largest units: "45s", "4m 12s", "3h 5m". */
export function length(ms: number): string {
  if (ms < 1000) return '<1s';
  const [unit = Infinity, smaller = 1000] = [DAY, HOUR, MINUTE].filter((each) => each <= ms);
  const rest = unit === Infinity ? 0 : ms % unit;
  return rest < smaller ? duration(ms) : `${duration(ms)} ${duration(rest)}`;
}

/** A lost run ends at its deadline, but is known to have worked only until it was last heard. */
export function lengthOf({ state, started_at, last_seen_at, ended_at }: Run, now: number): string {
  const end = state === 'lost' ? last_seen_at : ended_at;
  return length((end ? Date.parse(end) : now) - Date.parse(started_at));
}

/** What is copied of a terminal. Of "tmux work:2.1" it is the pane, as tmux takes it after `-t`. */
export const terminalToCopy = (terminal: string): string => terminal.replace(/^tmux /, '');

const EDITORS: Record<string, string> = {
  'vscode:': 'VS Code',
  'vscode-insiders:': 'VS Code Insiders',
  'vscodium:': 'VSCodium',
  'cursor:': 'Cursor',
  'windsurf:': 'Windsurf',
  'zed:': 'Zed',
};

export interface TerminalLink {
  url: string;
  label: string;
  /** An editor's link opens no page, so it would leave an empty tab behind. */
  target: '_self' | '_blank';
}

export function terminalLinkOf({ terminal_link: url }: Run): TerminalLink | undefined {
  if (!url || !isTerminalLink(url)) return undefined;
  const { protocol, host } = new URL(url);
  const editor = EDITORS[protocol];
  return { url, label: editor ?? host, target: editor ? '_self' : '_blank' };
}
