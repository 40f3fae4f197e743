import type { Admin } from '../../support/actors.ts';
import { addMember, lettered } from '../../support/awareness.ts';
import { ask, hire } from '../../support/blockers.ts';
import { startDevice, startReceiver } from '../../support/receiver.ts';

/** The fleet whose things are asked for. No reply holds this word unless it tells of them. */
export const FLEET = 'zebra';
export const CHANNEL = 'examples';
/** It fits no card, so that rules, destinations and escalations do nothing meanwhile. */
export const MATCH = { fleet: FLEET, tag: 'unused' };

/** Each function makes a new thing in `FLEET`, and gives the path parameters that name it. */
export async function thingsOf(admin: Admin) {
  const agents = await hire(admin, FLEET, 2);
  const member = await addMember(admin, CHANNEL, { fleet: FLEET, emit: '*' });
  const responder = await admin.addViewer({ fleets: [FLEET] });
  const added = async (path: string, body: object) => ({
    id: (await admin.post(path, body).expect(201)).body.id,
  });
  let made = 0;
  const newTitle = () => `Approve the plan ${lettered(made++)}`;

  const things = {
    admin,
    /** Someone who can be given an ask. */
    person: `viewer:${responder.record.label}`,
    ask: async () => ({ id: (await agents[0].reports(ask(newTitle()))).id }),
    run: async () => ({ id: (await agents[0].reports({ run_id: newTitle() })).run }),
    twoAsks: async () => [(await things.ask()).id, (await things.ask()).id],
    /** An ask that shares its cause with another. Its id also names their blocker. */
    async blocker() {
      const title = newTitle();
      const first = await agents[0].reports(ask(title));
      await agents[1].reports(ask(title));
      return { id: first.id };
    },
    async mergedBlocker() {
      return {
        id: (await admin.post('/blockers/merge', { ids: await things.twoAsks() }).expect(200)).body.id,
      };
    },
    async detachedAsk() {
      const { id } = await things.blocker();
      await admin.post(`/notifications/${id}/detach`).expect(200);
      return { id };
    },
    agent: async () => ({ slug: (await admin.addAgent({ fleet: FLEET })).record.slug }),
    viewer: async () => ({ label: (await admin.addViewer({ fleets: [FLEET] })).record.label }),
    rule: () => added('/rules', { match: MATCH, action: 'mute' }),
    newDestination: async () => ({ kind: 'webhook', url: (await startReceiver()).url, match: MATCH }),
    destination: async () => added('/destinations', await things.newDestination()),
    newEscalation: () => ({
      name: newTitle(),
      match: MATCH,
      steps: [{ after: '1h', person: things.person }],
    }),
    escalation: () => added('/escalations', things.newEscalation()),
    newDevice: async () => ({ ...(await startDevice()).subscription, match: { tag: 'unused' } }),
    deviceOf: async (holder) => ({
      id: (await holder.post('/devices', await things.newDevice()).expect(200)).body.id,
    }),
    erasure: async () => ({
      id: (await admin.post('/erase', { text: 'in no card at all', fleet: FLEET })).body.id,
    }),
    task: async () => ({ id: await member.emits({ type: 'task', message: newTitle() }) }),
    instruction: () => added(`/channels/${CHANNEL}/instructions`, { text: newTitle() }),
  };
  await things.task();
  return things;
}

export type Things = Awaited<ReturnType<typeof thingsOf>>;
