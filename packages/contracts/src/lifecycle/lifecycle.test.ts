import { describe, expect, test } from 'vitest';
import { toCard, toOwnCard } from '../cards/card.ts';
import { CARD_FIELDS } from '../cards/fields.ts';
import {
  afterAlarmEnded,
  afterDeadline,
  afterMuteEnded,
  afterRuleAdded,
  alarmEndOf,
  blankCard,
  fired,
  marksOf,
  resolved,
  Rulebook,
  TRIAGE_ACTIONS,
  triaged,
  undone,
  woken,
} from './index.ts';

const at = (minute) => new Date(Date.UTC(2030, 0, 1, 0, minute)).toISOString();
const AGENT = { id: 'a1', name: 'Builder', slug: 'builder', fleet: 'shop' };
const POST = {
  type: 'job.failed',
  title: 'Backup failed',
  body: '',
  category: 'activity',
  priority: 'normal',
};
const ASK = { category: 'attention' };

const fire = (card, minute, fields = {}) => fired(card, { post: { ...POST, ...fields }, at: at(minute) });
const opened = (fields = {}) => fire(blankCard('1', AGENT, 'k:backup', { post: POST, at: at(0) }), 0, fields);
const act = (card, action, minute = 1) =>
  triaged(card, { action, until: at(60), by: 'admin', at: at(minute) });
const rule = (id, action, fields = {}) => ({
  id,
  name: `Rule ${id}`,
  action,
  match: {},
  until: null,
  ...fields,
});

describe('a fire', () => {
  test('gives a new card every declared field, and shows each audience only its own', () => {
    const card = opened({ expect_again_in: 60, metadata: { secret: 1 } });

    expect(Object.keys(card).sort()).toEqual(Object.keys(CARD_FIELDS).sort());
    for (const [name, { schema }] of Object.entries(CARD_FIELDS))
      expect(schema.safeParse(card[name]).success, name).toBe(true);
    expect(toCard(card)).toHaveProperty('triaged_by');
    expect(toCard(card)).not.toHaveProperty('metadata');
    expect(toOwnCard(card)).not.toHaveProperty('triaged_by');
  });

  test('replaces what the post says, and keeps what it leaves out', () => {
    const source = { app: 'ci', link: 'https://ci.example/1' };
    const first = opened({ body: 'Disk full', tags: ['db'], source, group_key: 'backup' });

    expect(fire(first, 5, { title: 'Again', tags: undefined })).toMatchObject({
      title: 'Again',
      body: '',
      tags: ['db'],
      group_key: 'backup',
      source_link: source.link,
      occurrences: 2,
      first_seen_at: at(0),
      last_seen_at: at(5),
    });
    expect(fire(first, 5, { tags: [], source: { app: 'cron' } })).toMatchObject({
      tags: [],
      source_link: null,
    });
  });

  test('never moves a card back in time', () => {
    expect(fire(fire(opened(), 5), 4).last_seen_at).toBe(at(5));
  });

  test('keeps the start of a wait for as long as the card is an ask', () => {
    const waiting = fire(fire(opened(), 1, ASK), 2, ASK);

    expect(waiting.waiting_since).toBe(at(1));
    expect(fire(waiting, 3).waiting_since).toBeNull();
  });

  test.each(['read', 'snooze'])('brings a card back after a %s, and marks it as regressed', (action) => {
    expect(fire(act(opened(), action), 2)).toMatchObject({
      read_at: null,
      snoozed_until: null,
      regressed_at: at(2),
    });
    expect(fire(opened(), 2).regressed_at).toBeNull();
  });

  test('sets a deadline only if the post has one', () => {
    const expected = opened({ expect_again_in: 600 });

    expect(expected.expected_by).toBe(at(10));
    expect(fire(expected, 1)).toMatchObject({ expected_by: null, expect_again_in: null });
  });
});

describe('triage', () => {
  const regressed = fire(act(opened(), 'read'), 2);
  const cards = [
    opened(),
    regressed,
    ...['read', 'snooze', 'archive'].map((action) => act(opened(), action)),
  ];

  test.each([
    ['read', regressed, { read_at: at(3), regressed_at: null }],
    ['unread', act(opened(), 'read'), { read_at: null }],
    [
      'archive',
      act(regressed, 'snooze'),
      { archived_at: at(3), read_at: at(3), snoozed_until: null, regressed_at: null },
    ],
    ['unarchive', resolved(opened(), at(1)), { archived_at: null }],
    ['snooze', opened(), { snoozed_until: at(60) }],
    ['wake', act(opened(), 'snooze'), { snoozed_until: null }],
  ])('%s changes its own marks, and says who acted', (action, card, marks) => {
    expect(act(card, action, 3)).toEqual({ ...card, ...marks, triaged_by: 'admin' });
  });

  test.each(TRIAGE_ACTIONS)('%s does nothing a second time, and can be undone', (action) => {
    for (const card of cards) {
      const once = act(card, action, 3);
      if (typeof once === 'string') continue;

      expect(act(once, action, 4)).toBe(once);
      expect(undone(once, marksOf(card), card.triaged_by)).toEqual(card);
    }
  });

  test('a card cannot be both archived and snoozed', () => {
    expect(act(act(opened(), 'archive'), 'snooze')).toBe('archived');
    expect(undone(opened(), { archived_at: at(1), snoozed_until: at(60) }, 'admin')).toBe('archived');
  });

  test("a snooze that runs out is nobody's action", () => {
    expect(woken({ ...opened(), snoozed_until: at(60) })).toEqual(opened());
  });

  test('a resolve archives the card in the name of its agent, and ends its deadline', () => {
    expect(resolved(opened({ expect_again_in: 600 }), at(1))).toMatchObject({
      archived_at: at(1),
      read_at: at(1),
      expected_by: null,
      triaged_by: 'agent:builder',
    });
  });
});

describe('rules', () => {
  const afterFire = (rules, card = opened(), before = undefined) =>
    new Rulebook(rules).afterFire(card, at(1), before);

  test('the newest priority and the strongest of the other actions both apply', () => {
    const card = afterFire([
      rule('1', 'mute'),
      rule('2', 'set_priority', { priority: 'low' }),
      rule('3', 'snooze'),
      rule('4', 'set_priority', { priority: 'urgent' }),
    ]);

    expect(card).toMatchObject({
      priority: 'urgent',
      read_at: at(1),
      snoozed_until: null,
      rule: { id: '1' },
    });
  });

  test('a rule does not apply once it has ended, in another fleet, or to what another rule changed', () => {
    const card = afterFire([
      rule('1', 'archive', { until: at(1) }),
      rule('2', 'archive', { match: { fleet: 'other' } }),
      rule('3', 'archive', { match: { priority: 'min' } }),
      rule('4', 'set_priority', { priority: 'min', match: { type: 'job.*' } }),
    ]);

    expect(card).toMatchObject({ priority: 'min', archived_at: null });
  });

  test.each([
    [{}, at(61)],
    [{ until: at(30) }, at(30)],
    [{ until: at(30), snooze_for: 120 }, at(3)],
  ])('a snooze with %j ends at %s', (fields, end) => {
    expect(afterFire([rule('1', 'snooze', fields)]).snoozed_until).toBe(end);
  });

  test('a repeat neither wakes a card that a rule snoozes nor moves its end', () => {
    const snoozed = { ...opened(), snoozed_until: at(20) };

    expect(afterFire([rule('1', 'snooze')], fire(snoozed, 1), snoozed)).toMatchObject({
      snoozed_until: at(20),
      regressed_at: null,
    });
  });

  test('a new mute holds a card that is unread, read or restored, and leaves an archived one alone', () => {
    const mute = rule('1', 'mute');
    const [read, archived] = [act(opened(), 'read'), act(opened(), 'archive')];
    const restored = act(afterFire([rule('2', 'archive')], opened()), 'unarchive');

    expect(afterRuleAdded(opened(), mute, at(2))).toMatchObject({ read_at: at(2), rule: { id: '1' } });
    for (const card of [read, restored])
      expect(afterRuleAdded(card, mute, at(20))).toMatchObject({ read_at: card.read_at, rule: { id: '1' } });
    expect(afterRuleAdded(archived, mute, at(2))).toBe(archived);
  });

  test('an ask comes back when its mute ends, unless another mute matches it', () => {
    const [first, second] = [rule('1', 'mute'), rule('2', 'mute')];
    const muted = afterFire([first], opened(ASK));

    expect(afterMuteEnded(muted, [first], at(9))).toMatchObject({
      read_at: null,
      regressed_at: at(9),
      rule: null,
    });
    expect(afterMuteEnded(muted, [second], at(9))).toMatchObject({ read_at: at(1), rule: { id: '2' } });
  });
});

describe('a deadline', () => {
  const expected = opened({ expect_again_in: 600 });
  const judged = (appliedUntil, outageEnd) =>
    afterDeadline(
      expected,
      { appliedUntil: at(appliedUntil), outageEnd: at(outageEnd), earlierUptime: () => 0 },
      () => '7',
    );

  test.each([
    ['waits while earlier posts may still be queued', 9, 0, { expected_by: at(10), alarm_id: null }],
    ['raises an alarm once it is missed', 10, 5, { expected_by: null, alarm_id: '7' }],
    ['starts again after an outage in its last half', 10, 6, { expected_by: at(16), alarm_id: null }],
  ])('%s', (_, appliedUntil, outageEnd, fields) => {
    expect(judged(appliedUntil, outageEnd)).toMatchObject(fields);
  });

  test('its alarm ends when the card fires or is archived, and for nothing else', () => {
    const missed = judged(10, 0);
    const endAfter = (next) => alarmEndOf(missed, next);

    expect(endAfter(fire(missed, 11))).toEqual({ alarm_id: '7', at: at(11), by: 'agent:builder' });
    expect(endAfter(act(missed, 'archive', 12))).toEqual({ alarm_id: '7', at: at(12), by: 'admin' });
    expect(endAfter(afterRuleAdded(missed, rule('1', 'archive'), at(13)))).toMatchObject({
      by: 'rule:Rule 1',
    });
    for (const action of ['read', 'snooze']) expect(endAfter(act(missed, action))).toBeUndefined();
    // An import can add old occurrences to a card, which is no sign that its agent is back.
    expect(endAfter({ ...missed, occurrences: missed.occurrences + 1 })).toBeUndefined();
  });

  test('an alarm that a person archived first keeps their name', () => {
    const end = { alarm_id: '7', at: at(11), by: 'agent:builder' };

    expect(afterAlarmEnded(opened(ASK), end)).toMatchObject({
      archived_at: at(11),
      triaged_by: 'agent:builder',
    });
    expect(afterAlarmEnded(act(opened(ASK), 'archive'), end).triaged_by).toBe('admin');
  });
});
