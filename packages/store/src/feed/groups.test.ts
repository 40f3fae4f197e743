import { expect, test } from 'vitest';
import { groupIdsOf, groupsOfPost } from './groups.ts';

const groupsOf = (title: string, category) =>
  groupsOfPost('agent', { type: 'job', title, category, body: '', priority: 'normal' });

test.for([
  ['Deleting block blk_-41002003', 'Deleting block blk_73001'],
  ['Refused by 192.0.2.7', 'Refused by a.example.com'],
  ['Wrote 12 bytes to /tmp/a', 'Wrote 2.1 MB to /var/lib/b'],
])('the activity "%s" folds with "%s"', ([one, other]) => {
  expect(groupsOf(one, 'activity').group_id).toBe(groupsOf(other, 'activity').group_id);
});

test('activity that is only a host or a path is told apart by it', () => {
  expect(groupsOf('/var/a', 'activity').group_id).not.toBe(groupsOf('/var/b', 'activity').group_id);
});

test.for([
  ['Synced 120 orders on Monday', 'activity'],
  ['Report at https://example.com/a', 'activity'],
  ['Can’t re-index user_events.by_day!', 'attention'],
  ['Build 41 failed at 10:02', 'attention'],
  ['Approve PR #12', 'attention'],
  ['备份失败3次，请检查磁盘', 'attention'],
])('the group of "%s" is that of its fingerprint', ([title, category]) => {
  const { group_id, keyless } = groupsOf(title, category);
  expect(group_id).toBe(keyless?.fingerprint_id);
});

test.for([
  [
    'Backup failed',
    'activity',
    'f:ro-xvryAbUMZqFUqtNrfV5 f:ro-xvryAbUMZqFUqtNrfV5 f:ro-xvryAbUMZqFUqtNrfV5+',
  ],
  [
    'Wrote 3 MB to a.example.com',
    'activity',
    'f:nvB2SN9VHOEBdLUGpXC_Sj f:LPAgUh2s4QntiYlJGFKJ0n f:LPAgUh2s4QntiYlJGFKJ0n+',
  ],
  [
    'Approve deploy to us-east-1?',
    'attention',
    'f:GqE3B47Nch3l-JTXY6V04s f:c3-Z5jvZ0PViJxU3ukQ3R1 a:c3-Z5jvZ0PViJxU3ukQ3R1',
  ],
])('the groups of "%s" stay the same between releases, since cards store them', ([title, category, ids]) => {
  expect(groupIdsOf(groupsOf(title, category)).join(' ')).toBe(ids);
});
