import type { Role, routes } from '@agent-center/contracts';
import type { Reader } from '../../support/actors.ts';
import { inAnHour } from '../../support/cards.ts';
import { unique } from '../../support/scratch.ts';
import { CHANNEL, FLEET, MATCH, type Things } from './things.ts';

// Who may call each route. It is written out, and not derived from the routes' declarations, so that it checks them.

export interface Call {
  params?: Record<string, string>;
  query?: Record<string, string>;
  body?: object;
}
type Make<Made> = (things: Things, caller: Reader) => Made | Promise<Made>;

/**
 * What the call is about, which decides what someone gets who has the role, but in another fleet:
 * - `thing`: something of the fleet's, by its id. They get 404, or 403 if they read the fleet.
 * - `fleet`: the fleet, by its name. They get 403.
 * - `own`: whatever is theirs. It succeeds, and neither shows nor changes anything of the fleet's.
 * - `all`: every fleet at once. They get 403.
 */
export type About = 'thing' | 'fleet' | 'own' | 'all';

export interface Row {
  needs: Role | 'nothing' | 'agent' | 'admin';
  about: About;
  call: Make<Call>;
  /** Whether each caller needs a call of their own. */
  isPersonal?: boolean;
  /** Whether someone who is allowed gets 409, because the fleet has all these things in it. */
  conflicts?: boolean;
}

const row =
  (about: About) =>
  (needs: Row['needs'], call: Make<Call> = () => ({})): Row => ({ needs, about, call });
const [inFleet, ofOwn, ofAll] = [row('fleet'), row('own'), row('all')];

type Kind =
  | 'ask'
  | 'run'
  | 'blocker'
  | 'mergedBlocker'
  | 'detachedAsk'
  | 'agent'
  | 'viewer'
  | 'rule'
  | 'destination'
  | 'escalation'
  | 'erasure'
  | 'task'
  | 'instruction';
const one =
  (kind: Kind, body?: Make<object>): Make<Call> =>
  async (things, caller) => ({ params: await things[kind](), body: await body?.(things, caller) });
const on = (needs: Role, kind: Kind, body?: Make<object>): Row => row('thing')(needs, one(kind, body));
const sending =
  (body: Make<object>): Make<Call> =>
  async (things, caller) => ({ body: await body(things, caller) });
/** For a route that names no thing. One is made all the same, so that there is something to show or to change. */
const beside =
  (kind: Kind, body?: object): Make<Call> =>
  (things) =>
    things[kind]().then(() => ({ body }));
const personal = (each: Row): Row => ({ ...each, isPersonal: true });
const onOwnDevice = (body?: object): Row =>
  personal(ofOwn('reader', async (things, caller) => ({ params: await things.deviceOf(caller), body })));
const channel = (body?: object) => () => ({ params: { channel: CHANNEL }, body });
const theFleet = () => ({ params: { name: FLEET } });
const toPerson = ({ person }: Things) => ({ to: person });
const note = () => ({ text: 'On it' });

const PUBLIC = ofAll('nothing');
const AGENT = ofAll('agent');
const ADMIN = ofAll('admin');

export const TABLE: Record<keyof typeof routes, Row> = {
  listCards: ofOwn('reader'),
  getFacets: ofOwn('reader'),
  getCard: on('reader', 'ask'),
  listOccurrences: on('reader', 'ask'),
  getTimeline: on('reader', 'ask'),
  stream: ofOwn('reader'),
  listRuns: ofOwn('reader', beside('run')),
  countRuns: ofOwn('reader', beside('run')),
  getRun: on('reader', 'run'),
  listNewCards: ofOwn('reader'),
  getSeen: ofOwn('reader', async (things) => ({ query: { ids: (await things.ask()).id } })),
  markSeen: ofOwn(
    'reader',
    sending(async (things) => ({ cards: [{ ...(await things.ask()), occurrences: 1 }] })),
  ),
  markAllSeen: ofOwn('reader'),

  read: on('responder', 'ask'),
  unread: on('responder', 'ask'),
  archive: on('responder', 'ask'),
  unarchive: on('responder', 'ask'),
  snooze: on('responder', 'ask', () => ({ until: inAnHour() })),
  wake: on('responder', 'ask'),
  readAll: ofOwn('responder', beside('ask')),
  bulk: ofOwn('responder', beside('ask', { action: 'archive', filter: {} })),
  take: on('responder', 'ask'),
  release: on('responder', 'ask'),
  assign: on('responder', 'ask', toPerson),
  addNote: on('responder', 'ask', note),
  listAssignees: ofOwn('responder'),

  listBlockers: ofOwn('reader', beside('blocker')),
  getBlocker: on('reader', 'blocker'),
  listBlockedCards: on('reader', 'blocker'),
  getBlockerTimeline: on('reader', 'blocker'),
  triageBlocker: on('responder', 'blocker', () => ({ action: 'archive' })),
  takeBlocker: on('responder', 'blocker'),
  releaseBlocker: on('responder', 'blocker'),
  assignBlocker: on('responder', 'blocker', toPerson),
  addBlockerNote: on('responder', 'blocker', note),
  mergeBlockers: row('thing')(
    'responder',
    sending(async (things) => ({ ids: await things.twoAsks() })),
  ),
  splitBlocker: on('responder', 'mergedBlocker'),
  detach: on('responder', 'blocker'),
  attach: on('responder', 'detachedAsk'),

  listRules: ofOwn('reader', beside('rule')),
  previewRule: inFleet(
    'reader',
    sending(() => ({ match: MATCH })),
  ),
  addRule: inFleet(
    'responder',
    sending(() => ({ match: MATCH, action: 'mute' })),
  ),
  deleteRule: on('responder', 'rule'),
  changeRule: on('responder', 'rule', () => ({ name: 'Renamed' })),

  listDevices: ofOwn('reader'),
  registerDevice: personal(
    ofOwn(
      'reader',
      sending((things) => things.newDevice()),
    ),
  ),
  changeDevice: onOwnDevice({ name: 'Phone' }),
  testDevice: onOwnDevice(),
  deleteDevice: onOwnDevice(),

  listDestinations: ofOwn('fleet_admin', beside('destination')),
  addDestination: inFleet(
    'fleet_admin',
    sending((things) => things.newDestination()),
  ),
  changeDestination: on('fleet_admin', 'destination', () => ({ name: 'Pager' })),
  testDestination: on('fleet_admin', 'destination'),
  sendDigest: on('fleet_admin', 'destination'),
  listPings: on('fleet_admin', 'destination'),
  deleteDestination: on('fleet_admin', 'destination'),

  listEscalations: ofOwn('fleet_admin', beside('escalation')),
  addEscalation: inFleet(
    'fleet_admin',
    sending((things) => things.newEscalation()),
  ),
  changeEscalation: on('fleet_admin', 'escalation', () => ({ min_priority: 'high' })),
  deleteEscalation: on('fleet_admin', 'escalation'),

  getCaller: ofOwn('reader'),
  listFleets: ofOwn('reader'),
  getFleet: row('thing')('reader', theFleet),
  setFleet: inFleet('fleet_admin', () => ({ ...theFleet(), body: { description: unique('about') } })),
  deleteFleet: { ...row('thing')('fleet_admin', theFleet), conflicts: true },
  listAgents: ofOwn('reader'),
  listAgentSummaries: ofOwn('reader'),
  addAgent: inFleet(
    'fleet_admin',
    sending(() => ({ name: unique('agent'), fleet: FLEET })),
  ),
  getAgent: on('reader', 'agent'),
  changeAgent: on('fleet_admin', 'agent', () => ({ name: unique('Renamed') })),
  rotateAgent: on('fleet_admin', 'agent'),
  rotateSigningSecret: on('fleet_admin', 'agent'),
  setDeadline: on('fleet_admin', 'agent', () => ({ expect_again_in: '25h' })),
  endDeadline: on('fleet_admin', 'agent'),
  revokeAgent: on('fleet_admin', 'agent'),

  listViewers: ofOwn('fleet_admin'),
  addViewer: inFleet(
    'fleet_admin',
    sending(() => ({ label: unique('viewer'), fleets: [FLEET] })),
  ),
  changeViewer: on('fleet_admin', 'viewer', () => ({ role: 'fleet_admin' })),
  rotateViewer: on('fleet_admin', 'viewer'),
  revokeViewer: on('fleet_admin', 'viewer'),
  applyConfig: inFleet(
    'fleet_admin',
    sending(() => ({ config: { agents: [{ name: unique('agent'), fleet: FLEET }] } })),
  ),
  exportConfig: ofOwn('fleet_admin', beside('rule')),
  listManaged: ofOwn('reader'),
  listAudit: ofOwn('fleet_admin'),
  exportAudit: ofOwn('fleet_admin'),
  exportCards: ofOwn('reader', beside('ask')),
  listPeople: ADMIN,
  signOutPerson: ofAll('admin', ({ person }) => ({ params: { name: person } })),

  getDigest: ofOwn('reader'),
  plotVolume: ofOwn('reader'),
  plotWaits: ofOwn('reader'),
  plotTakes: ofOwn('reader'),
  plotEscalations: ofOwn('reader'),
  plotNoisiest: ofOwn('reader'),
  plotPipeline: ofAll('reader'),
  getQueue: ofAll('reader'),
  prune: ofAll('responder'),
  pruneByGet: ofAll('responder'),
  erase: inFleet('fleet_admin', beside('ask', { text: 'in no card at all', fleet: FLEET })),
  listErasures: ofOwn('fleet_admin', beside('erasure')),
  getErasure: on('fleet_admin', 'erasure'),
  deleteCard: on('fleet_admin', 'ask'),
  listSetAside: ADMIN,
  replaySetAside: ADMIN,
  discardSetAside: ADMIN,
  importAgents: ADMIN,
  importViewers: ADMIN,
  importCards: ADMIN,

  // Channels belong to no fleet. A reader of every fleet sees them, and only the admin writes to them.
  getSurface: ofAll('reader'),
  acknowledge: personal(
    ofAll(
      'reader',
      sending(async (_, caller) => ({ cursor: (await caller.get('/surface')).body.cursor ?? 'none' })),
    ),
  ),
  rewind: ofAll('reader'),
  inspect: ofAll('reader', one('task')),
  listChannels: ofAll('reader'),
  listChannelReaders: ofAll('reader', channel()),
  listGrants: ofAll('reader', channel()),
  getGrants: ofAll('reader', one('agent')),
  changeGrants: ofAll(
    'admin',
    one('agent', () => ({ listen: '*' })),
  ),
  getLocalAgent: ADMIN,
  addInstruction: ofAll('admin', channel({ text: 'Be brief' })),
  replaceInstruction: ofAll(
    'admin',
    one('instruction', () => ({ text: 'Be brief' })),
  ),
  endSignal: ofAll('admin', one('instruction')),
  setEscalation: ofAll('admin', channel({ severity: 'crit' })),
  removeEscalation: ofAll('admin', channel()),
  claimTask: ofAll('admin', one('task')),
  releaseTask: ofAll('admin', one('task')),
  blockTask: ofAll('admin', one('task')),
  finishTask: ofAll('admin', one('task')),

  post: AGENT,
  postBatch: AGENT,
  reportRun: AGENT,
  resolve: AGENT,
  checkToken: AGENT,
  listOwnCards: AGENT,
  getReceipt: AGENT,
  alertmanagerWebhook: AGENT,
  grafanaWebhook: AGENT,
  cloudEventsWebhook: AGENT,
  otlpTraces: AGENT,
  otlpMetrics: AGENT,
  otlpLogs: AGENT,
  emit: AGENT,
  emitBatch: AGENT,
  emitAnything: AGENT,
  receive: AGENT,
  acknowledgeDelivery: AGENT,
  deferDelivery: AGENT,
  mcp: AGENT,

  cloudEventsHandshake: PUBLIC,
  githubWebhook: PUBLIC,
  getSignInMethods: PUBLIC,
  signIn: PUBLIC,
  signOut: PUBLIC,
  startSignOn: PUBLIC,
  finishSignOn: PUBLIC,
  health: PUBLIC,
  getGuide: PUBLIC,
  getLlmsText: PUBLIC,
  getSkill: PUBLIC,
  getOpenApi: PUBLIC,
  getConfigSchema: PUBLIC,
};
