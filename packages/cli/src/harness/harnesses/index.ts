import { HARNESS_IDS, type HarnessId, isHarnessId } from '@agent-center/contracts/clients';
import { UserError } from '@agent-center/runtime/user-error';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { cursor } from './cursor.ts';
import { gemini } from './gemini.ts';
import type { Harness } from './harness.ts';
import { hermes } from './hermes.ts';

export const HARNESSES: Record<HarnessId, Harness> = {
  'claude-code': claudeCode,
  codex,
  cursor,
  gemini,
  hermes,
};

export function harnessNamed(typed = ''): Harness {
  const id = typed
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/, '-');
  if (isHarnessId(id)) return HARNESSES[id];
  throw new UserError(
    `"${typed}" is not one of ${HARNESS_IDS.join(', ')}. For another client, see \`agent-center mcp config\`.`,
  );
}
