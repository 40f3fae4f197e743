export const EDITOR_SCHEMES = ['vscode', 'vscode-insiders', 'vscodium', 'cursor', 'windsurf', 'zed'] as const;

/** Editors also have links that install an extension or clone a repository, so only those to a path are taken. */
const TERMINAL_LINK = new RegExp(`^(https?://|(${EDITOR_SCHEMES.join('|')})://file/)\\P{Cc}+$`, 'iu');

export const isTerminalLink = (link: string): boolean => TERMINAL_LINK.test(link) && URL.canParse(link);
