import { MAX_MESSAGE_LENGTH } from '@agent-center/contracts/awareness-basics';

/** Enough of a line to fill a message, even after its colour codes and secrets are taken out. */
export const MAX_LINE_LENGTH = 8 * MAX_MESSAGE_LENGTH;

export function asMessage(text: string): string {
  return text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH - 1).toWellFormed()}…` : text;
}
