import { hostname } from 'node:os';
import { isTerminalLink } from '@agent-center/contracts/terminal-link';
import { expect, test } from 'vitest';
import { HARNESSES } from '../harnesses/index.ts';
import { terminalIn } from './terminal.ts';
import { likeliestPanes, panesIn } from './tmux.ts';

const inCode = { TERM_PROGRAM: 'vscode' };

test.for<[keyof typeof HARNESSES, Record<string, string>, string, string?]>([
  ['claude-code', inCode, 'VS Code on ', 'vscode'],
  ['claude-code', { VSCODE_PID: '7' }, 'VS Code on ', 'vscode'],
  [
    'gemini',
    { ...inCode, VSCODE_GIT_ASKPASS_MAIN: '/Applications/Cursor.app/main.js' },
    'Cursor on ',
    'cursor',
  ],
  ['gemini', { ...inCode, SSH_CONNECTION: '10.0.0.1 1 10.0.0.2 22' }, 'VS Code on '],
  ['cursor', {}, 'Cursor on ', 'cursor'],
  ['cursor', { CURSOR_INVOKED_AS: 'agent', TERM_PROGRAM: 'iTerm.app' }, 'iTerm on '],
  ['hermes', { WEZTERM_PANE: '3', TERM_PROGRAM: 'WezTerm' }, 'WezTerm pane 3 on '],
  ['codex', { WEZTERM_PANE: '3', TERM_PROGRAM: 'WezTerm' }, 'WezTerm on '],
  ['hermes', {}, ''],
])('the terminal of %s with %j', ([id, env, program, scheme]) => {
  const { terminal, terminal_link } = terminalIn(env, HARNESSES[id], '/src/my shop #2');
  expect(terminal).toBe(program + hostname());
  expect(terminal_link).toBe(scheme && `${scheme}://file/src/my%20shop%20%232`);
  expect(isTerminalLink(terminal_link ?? '')).toBe(scheme !== undefined);
});

test("Codex's pane is told by its program, its folder and being in view", () => {
  const panes = panesIn(
    [
      '%0\twork:0.0\t0\tzsh\t/src/shop',
      '%1\twork:1.0\t0\tnode\t/src/blog',
      '%2\twork:2.0\t0\tcodex\t/src/shop',
      '%3\tmy work:2.1\t1\tnode\t/src/shop',
    ].join('\n'),
  );
  const namesIn = (folder: string) => likeliestPanes(panes, 'codex', folder).map(({ name }) => name);
  expect(namesIn('/src/shop')).toEqual(['my work:2.1']);
  expect(namesIn('/src/blog')).toEqual(['work:1.0', 'my work:2.1']);
});
