import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { UserError } from '@agent-center/runtime/user-error';
import type { Profile } from './file.ts';
import { roleOf, tidyToken } from './tokens.ts';

type Tokens = Pick<Profile, 'agent_token' | 'viewer_token'>;

/** The text may be all that `agent add` or `viewer add` printed. */
function tokensIn(pasted: string, source: string): Tokens {
  const found = new Set(pasted.match(/(?<![\w-])anv?_[\w-]{20,}/g) ?? [tidyToken(pasted, source)]);
  const tokens: Tokens = {};
  for (const token of found) {
    const field = `${roleOf(token)}_token` as const;
    if (tokens[field]) throw new UserError(`${source} holds two ${roleOf(token)} tokens. Give one.`);
    tokens[field] = token;
  }
  return tokens;
}

/** With no output stream, what is typed does not show. */
function askUnseen(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(question);
  return new Promise((resolve) => {
    terminal.on('SIGINT', () => process.exit(130));
    terminal.on('close', () => resolve(''));
    terminal.once('line', (line) => {
      resolve(line);
      terminal.close();
      process.stderr.write('\n');
    });
  });
}

/** From `--token`, where "-" is standard input; without the flag, from whoever is at the terminal. */
export async function enteredTokens(flags: string[] | undefined): Promise<Tokens> {
  if (!flags) {
    const typed = process.stdin.isTTY ? await askUnseen('An agent or viewer token, or Enter for none: ') : '';
    return typed.trim() ? tokensIn(typed, 'The answer') : {};
  }
  const tokens: Tokens = {};
  for (const flag of flags) {
    Object.assign(
      tokens,
      flag === '-' ? tokensIn(await text(process.stdin), 'Standard input') : tokensIn(flag, '--token'),
    );
  }
  return tokens;
}
