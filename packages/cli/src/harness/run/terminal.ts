import { hostname } from 'node:os';
import { pathToFileURL } from 'node:url';
import type { NewReport } from '@agent-center/client';
import type { EDITOR_SCHEMES } from '@agent-center/contracts/terminal-link';
import type { Harness } from '../harnesses/harness.ts';

type Variables = Record<string, string | undefined>;
export type Terminal = Pick<NewReport, 'terminal' | 'terminal_link'>;

interface Editor {
  name: string;
  scheme: (typeof EDITOR_SCHEMES)[number];
}

const CURSOR: Editor = { name: 'Cursor', scheme: 'cursor' };

/** These all call their terminal "vscode". The path of the editor's own Git helper tells them apart. */
const VS_CODE_FORKS: [RegExp, Editor][] = [
  [/[/\\.]cursor\b/i, CURSOR],
  [/windsurf/i, { name: 'Windsurf', scheme: 'windsurf' }],
  [/codium/i, { name: 'VSCodium', scheme: 'vscodium' }],
  [/insiders/i, { name: 'VS Code Insiders', scheme: 'vscode-insiders' }],
];

function editorIn(env: Variables, harness: Harness): Editor | undefined {
  if (env.TERM_PROGRAM === 'zed') return { name: 'Zed', scheme: 'zed' };
  // Cursor's command runs in a terminal, and its editor does not.
  if (harness.id === 'cursor' && !env.CURSOR_INVOKED_AS) return CURSOR;
  if (env.TERM_PROGRAM !== 'vscode' && !env.VSCODE_PID) return undefined;
  const path = env.VSCODE_GIT_ASKPASS_MAIN ?? env.VSCODE_CODE_CACHE_PATH ?? '';
  return VS_CODE_FORKS.find(([mark]) => mark.test(path))?.[1] ?? { name: 'VS Code', scheme: 'vscode' };
}

/** The window as its own program numbers it. */
function windowIn(env: Variables): string | undefined {
  if (env.ZELLIJ_SESSION_NAME) return `Zellij ${env.ZELLIJ_SESSION_NAME}`;
  if (env.STY) return `screen ${env.STY}, window ${env.WINDOW ?? 0}`;
  if (env.WEZTERM_PANE) return `WezTerm pane ${env.WEZTERM_PANE}`;
  if (env.KITTY_WINDOW_ID) return `kitty window ${env.KITTY_WINDOW_ID}`;
  return undefined;
}

/** Where a session is, outside tmux. */
export function terminalIn(env: Variables, harness: Harness, folder: string | undefined): Terminal {
  const editor = editorIn(env, harness);
  const window = harness.sharesProcess ? undefined : windowIn(env);
  const program = window ?? editor?.name ?? env.TERM_PROGRAM?.replace(/\.app$/, '').replaceAll('_', ' ');
  // Over SSH the folder is not on the machine where the link would open.
  const path = folder && !env.SSH_CONNECTION ? pathToFileURL(folder).pathname : undefined;
  return {
    terminal: program ? `${program} on ${hostname()}` : hostname(),
    terminal_link: editor && path && `${editor.scheme}://file${path}`,
  };
}
