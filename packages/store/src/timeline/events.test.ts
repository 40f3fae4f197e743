import {
  afterRuleAdded,
  afterSnoozeEnded,
  blankCard,
  fired,
  resolved,
  Rulebook,
  triaged,
} from '@agent-center/contracts/lifecycle';
import { expect, test } from 'vitest';
import { eventsOf } from './events.ts';

const [EARLIER, NOW, LATER] = [8, 9, 10].map((hour) => new Date(Date.UTC(2031, 4, 4, hour)).toISOString());
const post = { type: 'a', title: 'A', body: '', category: 'attention', priority: 'normal' };
const agent = { id: 'id', name: 'Bot', slug: 'bot', fleet: 'ops' };
const blank = blankCard('1', agent, 'k:a', { post, at: EARLIER });
const open = fired(blank, { post, at: EARLIER });

const ruleTo = (action) => ({ id: action, name: action, action, match: {} });
const fire = (rule) => (card) =>
  new Rulebook(rule ? [ruleTo(rule)] : []).afterFire(fired(card, { post, at: NOW }), NOW, card);
const act = (action, until) => (card) => triaged(card, { action, until, by: 'admin', at: NOW });
const snoozed = (until) => act('snooze', until)(open);

test.for([
  ['a repeat of a read and snoozed card', act('read')(snoozed(LATER)), fire(), []],
  ['a resolve', open, (card) => resolved(card, NOW), []],
  ['a fire that a rule archives', open, fire('archive'), []],
  ['a repeat under the same mute', fire('mute')(open), fire('mute'), []],
  ["a repeat within a rule's snooze", fire('snooze')(open), fire('snooze'), []],
  [
    "a repeat after a rule's snooze",
    afterSnoozeEnded(fire('snooze')(open), NOW),
    fire('snooze'),
    ['rule rule:snooze'],
  ],
  [
    'a new rule that archives',
    open,
    (card) => afterRuleAdded(card, ruleTo('archive'), NOW),
    ['rule rule:archive'],
  ],
  ['an archive, which also reads and wakes', snoozed(LATER), act('archive'), ['archived admin']],
  ['a wake by the person who snoozed', snoozed(LATER), act('wake'), ['woken admin']],
  ["a snooze's end", snoozed(EARLIER), (card) => afterSnoozeEnded(card, NOW), ['snooze_ended null']],
  ['a change that is none of these', snoozed(LATER), (card) => ({ ...card, notes: 1 }), []],
])('%s has these events', ([, before, change, expected]) => {
  const events = eventsOf({ before, after: change(before) }, { now: NOW });
  expect(events.map(({ event, by }) => `${event.kind} ${by}`)).toEqual(expected);
});
