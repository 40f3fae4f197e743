export { firstDueByFleet } from './due-asks.ts';
export {
  countEscalations,
  deleteEscalation,
  followRenamedDestinations,
  listEscalations,
  lockEscalations,
  saveEscalation,
} from './escalations.ts';
export { loadRecipients } from './recipients.ts';
export { sendDueSteps } from './send-steps.ts';
export { readSweepInputs, sweepAsks, type SweepPosition } from './sweep.ts';
