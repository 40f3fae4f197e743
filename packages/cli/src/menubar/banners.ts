import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { counted, oneLine } from '../common/output.ts';
import { isBlockerRow, type Row } from './rows.ts';

/** More new asks than this are announced by a single banner that counts them. */
const MAX_BANNERS = 3;

const SHOW = [
  'on run words',
  'display notification (item 2 of words) with title (item 1 of words)',
  'end run',
];

/** The text is passed as arguments and never as part of a script, so it cannot be run as code. */
export function bannerCommand(title: string, body: string, platform = process.platform): [string, string[]] {
  if (platform === 'darwin')
    return ['osascript', [...SHOW.flatMap((line) => ['-e', line]), '--', title, body]];
  // notify-send reads the body as markup with backslash escapes.
  const escaped = body.replace(/[&<>\\]/g, (character) => `&#${character.charCodeAt(0)};`);
  return ['notify-send', ['--app-name=Agent Center', '--', title, escaped]];
}

const askerOf = (row: Row): string => (isBlockerRow(row) ? counted(row.agents, 'agent') : row.agent_name);

export async function announce(asks: Row[]): Promise<void> {
  const banners =
    asks.length > MAX_BANNERS
      ? [{ title: `${asks.length} new asks need you`, body: asks[0]?.title ?? '' }]
      : asks.map((ask) => ({ title: `Needs you: ${askerOf(ask)}`, body: ask.title }));
  for (const { title, body } of banners)
    await promisify(execFile)(...bannerCommand(oneLine(title), oneLine(body)), { timeout: 5000 });
}
