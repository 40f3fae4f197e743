// Recognises the failure that an ask reports, so that asks with one obstacle can share a blocker. A wrong fold
// hides a question from the person who must answer it, while a missed fold only costs a row. So wherever the text
// is ambiguous, the answer is no subject or no failure.
import { evidenceIn } from './evidence.ts';
import { parseName } from './named.ts';
import { type FailureSort, SORTS } from './sorts.ts';
import { machineIn } from './subjects/machine.ts';
import { resourceIn } from './subjects/resource.ts';
import { serviceIn } from './subjects/service.ts';

export interface Failure {
  /** A short stable lower-case word, such as 'credential', 'rate-limit', 'disk'. */
  sort: FailureSort;
  /**
   * What failed, in a canonical lower-case form such as 'github', 'orders-db' or '/mnt/build'. Undefined if the
   * text shows a failure but does not say of what ("The token expired").
   */
  subject: string | undefined;
}

const FIND_SUBJECT = { service: serviceIn, resource: resourceIn, machine: machineIn };

/** The failure that an ask reports, if it reports one and is not a decision of its own. */
export function failureIn(title: string, body: string): Failure | undefined {
  const evidence = evidenceIn(title, body);
  return evidence && { sort: evidence.sort, subject: FIND_SUBJECT[SORTS[evidence.sort].of](evidence) };
}

/**
 * The failure that a name in `blocked_on` stands for, when the name is nothing but a thing and a noun for a sort
 * of failure, such as "GitHub token" or "orders-db DNS". Case and spacing make no difference.
 */
export function failureNamed(name: string): (Failure & { subject: string }) | undefined {
  return parseName(name.toLowerCase().replace(/\s/g, ''));
}

/** The title of a blocker's row, such as "github: credentials refused" or "/mnt/build: disk full". */
export function describeFailure({ sort, subject }: Failure & { subject: string }): string {
  return `${subject}: ${SORTS[sort].says}`;
}
