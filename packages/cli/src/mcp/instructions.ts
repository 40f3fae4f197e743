import { guide, MAX_MCP_TEXT_CHARS } from '@agent-center/contracts/guide';
import { cut } from '../common/output.ts';

/** A host reads the instructions only once, so they include the rules that its model needs after the outage. */
export function instructionsDuringOutage(explanation: string): string {
  const around = (cause: string): string =>
    `As this session began: ${cause} The tools appear once that is mended.\n\n${guide}`;
  const room = MAX_MCP_TEXT_CHARS - around('').length;
  // A host counts UTF-16 units, of which a character may take two.
  return around(explanation.length <= room ? explanation : cut(explanation, Math.floor(room / 2)));
}

/** Version 1.0.0 of the gateway sends the full guide, which a host would cut short. */
export function instructionsThatFit(fromGateway: string | undefined): string {
  return fromGateway && fromGateway.length <= MAX_MCP_TEXT_CHARS ? fromGateway : guide;
}
