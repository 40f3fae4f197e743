import { oneLine } from '../../common/output.ts';
import { shortenLine } from '@agent-center/contracts/shorten';
import { withoutSecrets } from '../hook/wording.ts';

const MAX_LENGTH = 80;
/** A prompt may be a pasted file. Redacting this much of it still finds a secret that begins in the first words. */
const READ_LENGTH = 4000;

/** Harnesses put context before a prompt in tags, and wake a session with a prompt that is nothing else. */
const LEADING_ELEMENTS = /^(?:\s*<([\w-]{1,60})(?:\s[^<>]{0,200})?>[^]*?<\/\1>)+/;
/** Codex's editor extension puts the open files first, and then this heading. */
const REQUEST_HEADING = '## My request for Codex:';

/** The start of the first line that a person typed, less its secrets. */
export function taskWords(prompt = ''): string | undefined {
  const typed = (prompt.split(REQUEST_HEADING).at(-1) ?? '').replace(LEADING_ELEMENTS, '').trim();
  const [line = ''] = withoutSecrets(typed.slice(0, READ_LENGTH)).split(/[\r\n]/);
  return shortenLine(oneLine(line).replace(/\s+/g, ' '), MAX_LENGTH) || undefined;
}
