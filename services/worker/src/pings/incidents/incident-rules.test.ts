import { expect, test } from 'vitest';
import { blankIncident, nextEventOf, withAsks } from './incident-rules.ts';

const STEP = { kind: 'escalation', id: '1', name: 'Night', step: 1, steps: 1 } as const;
const ask = (fields = {}) => ({ id: '1', fleet: 'a', agent_id: 'one', priority: 'high', ...fields }) as any;

/** Plays what happens to an incident's asks, and lists the events that follow, each with its round. */
function eventsOf(story: string): string {
  let incident = blankIncident('id', 'destination', 'named.x');
  const state = { has_asks: true, has_unattended_asks: true };
  const events = [];
  for (const word of story.split(' ')) {
    if (word === 'step') incident = withAsks(incident, [ask()], STEP);
    if (word === 'match') incident = withAsks(incident, [ask()], null);
    if (word === 'rise') incident = withAsks(incident, [ask({ priority: 'urgent' })], null);
    if (word === 'take' || word === 'release') state.has_unattended_asks = word === 'release';
    if (word === 'resolve') state.has_asks = state.has_unattended_asks = false;
    if (word !== '|') continue;
    do {
      const { action, after } = nextEventOf({ ...incident, ...state });
      if (action) events.push(action + incident.round);
      incident = after;
    } while (incident?.is_due);
  }
  return events.join(' ');
}

// A bar is where the worker catches up.
test.for([
  ['match | take | resolve |', 'trigger1 acknowledge1 resolve1'],
  ['match | match | rise |', 'trigger1 trigger1'],
  ['match resolve |', ''],
  ['match take | release |', 'trigger1'],
  ['match | take release |', 'trigger1'],
  ['match | take | release | resolve |', 'trigger1 acknowledge1 resolve1 trigger2 resolve2'],
  ['step | step |', 'trigger1 trigger1'],
  ['step take | release |', ''],
  ['step | take | release |', 'trigger1 acknowledge1'],
  ['step | take | release | step |', 'trigger1 acknowledge1 resolve1 trigger2'],
])('"%s" sends "%s"', ([story, events]) => {
  expect(eventsOf(story)).toBe(events);
});

test('an incident for the same words is open to any agent only once a second one has asked them', () => {
  const lone = withAsks(blankIncident('id', 'destination', 'words.x'), [ask()], null);
  const joined = withAsks(lone, [ask({ agent_id: 'two', fleet: 'b' })], null);

  expect(lone.sole_agent_id).toBe('one');
  expect(joined).toMatchObject({ sole_agent_id: null, fleets: ['a', 'b'] });
});
