import { expect, test } from 'vitest';
import { askWordsOf } from './ask-words.ts';

const TWELVE_WORDS = 'one two three four five six seven eight nine ten eleven twelve';

/** Each row is a text with a gap, and two ways to fill it. */
const wordsOf = ([text, ...fillings]: string[]) =>
  fillings.map((each) => askWordsOf(text.replace('_', () => each)));

test.for([
  ['Approve deploy to _?', 'us-east-1', 'eu-west-1'],
  ['Approve deploy to _?', 'us-east-1', 'us-east-2'],
  ['Approve refund of _ for order 1182', '$40', '$95,000'],
  ['Approve refund of _', '$40', '€40'],
  ['Approve refund of _', '40 €', '40 £'],
  ['Approve refund of $40 for order _', '1182', '2002'],
  ['Approve refund #12: _ dollars', '40', '400'],
  ['Adjust the balance by _?', '-$40', '$40'],
  ['Set the rate to _?', '.5', '5'],
  ['The registry answers _', '401', '503'],
  ['Order _ needs approval', '1182', '2002'],
  ['Order _ may ship', '12', '13'],
  ['Order: _ has failed', '1182', '2002'],
  ['May _ agents deploy?', '3', '30'],
  ['You _ delete the logs?', 'may', ''],
  ['Approve the invoices for _', 'March', 'April'],
  ['Ask _ to sign', 'Jan', 'Sun'],
  ['Delete _ records?', '3', '30,000'],
  ['Confirm deletion: _ records', '3', '30,000'],
  ['_ records will be deleted. Go on?', '3', '30,000'],
  ['Delete _ of 500 records?', '3', '400'],
  ['Approve invoice _ of 5', '3', '4'],
  ['Approve step _ of 5?', '3', '4'],
  ['Retry _ failed payments?', '3', '300'],
  ['Retry _ payments that failed?', '3', '300'],
  ['Run _ migrations?', '3', '30'],
  ['Run _ large training jobs?', '3', '300'],
  ['Retry _?', '1182', '2002'],
  ['Send it _ times?', '3', '300'],
  ['Take the shop offline for _?', '5 min', '5 hours'],
  ['Run _ more?', '3', '30'],
  ['Roll out to _ of users?', '5%', '100%'],
  ['Grant access for _?', '1 hour', '30 days'],
  ['Waiting to grant access for _', '1 hour', '30 days'],
  ['Delete logs older than _ days?', '7', '90'],
  ['Approve a budget of _?', '5m', '50m'],
  ['Delete users with age _ 30?', '<', '>'],
  ['Release _?', 'v1.2.3', 'v1.2.4'],
  ['Merge _?', '9f8e7d6', '1a2b3c4'],
  ['Review _', 'https://example.com/pull/1', 'https://example.com/pull/2'],
  ['Open port _?', 'db1:22', 'db1:23'],
  ['Delete _?', 'backups/2031-05-04', 'backups/2031-05-05'],
  ['Allow `rm -rf _`?', '/', '.'],
  ['Allow `rm -rf _`?', '/build', './build'],
  ['Port it to _?', 'C++', 'C#'],
  ['Approve PR _', '#12', '#99'],
  ['Approve build _', '#12', '#99'],
  ['Build _ needs approval', '41', '42'],
  ['Approve build _?', '41', '42'],
  ['Restore the backup of _?', '2031-05-04', '2031-05-05'],
  ['Delete all logs before _?', '2024-01-01', '2029-01-01'],
  ['Kill job 7 in run _?', '41', '42'],
  ['Review _', 'PROJ-182', 'PROJ-183'],
  [`${TWELVE_WORDS} _`, 'apples', 'pears'],
  ['批准退款_元', '40', '95000'],
  ['Удалить _ записей?', '5', '30000'],
  ['_', '✅', '❌'],
])('"%s" is another ask with "%s" than with "%s"', (row) => {
  const [one, other] = wordsOf(row);
  expect(one).not.toBe(other);
});

test.for([
  ['_', 'Can’t log in!', "can't LOG-IN"],
  ['The credential expired in run _', '7', '8'],
  ['Build _ failed on two checks', '41', '42'],
  ['Login needed (attempt _)', '3', '4 of 5'],
  ['Login needed, _ attempt', '2nd', '3rd'],
  ['Login failed _ times', '3', '1,200'],
  ['Gave up after _ retries', '3', '4'],
  ['Approve the plan (_)', '3 of 5', '4/5'],
  ['The import is stuck at step _', '3 of 5', '4 of 5'],
  ['Approve #12: _ files', '3', '4'],
  ['_ tests failed', '3', '14'],
  ['_ invoices need approval', '3', '14'],
  ['Disk is _ full', '91%', '92.5%'],
  ['Disk usage at _', '91%', '92%'],
  ['Approve the plan, waiting _', '5 min', '1h 20m'],
  ['Waiting for approval for _', '5 minutes', '2 hours'],
  ['No heartbeat for _', '90s', '3 min'],
  ['Timed out after _', '30s', '31.5 s'],
  ['The certificate expires in _', '7 days', '1 day'],
  ['Asked _ ago', '5 min', '2 hours'],
  ['The token expired at _', '10:02', '10:03'],
  ['The token expired at _', '5pm', '9:30 a.m.'],
  ['The token expired at _', '2031-05-04T10:02:03Z', '2031-05-05 11:00:00.123+02:00'],
  ['Approve PR #12 for SHOP-7 by _', '3 March', '4 May'],
  ['Sign by _', 'Mon, May 3rd, 2031', 'tomorrow'],
  ['Sign by _', '3/4/2031', '05.04.2031'],
  ['See https://example.com/a_', '.', ''],
  ['Сборка _ завершилась ошибкой', '17', '18'],
  ['备份失败_次，请检查磁盘', '3', '12'],
  ['请在_前批准', '3月4日', '2031年5月6日'],
])('"%s" is the same ask with "%s" as with "%s"', (row) => {
  const [one, other] = wordsOf(row);
  expect(one).toBe(other);
});

test('the words are lower case, with one space between them', () => {
  expect(askWordsOf('Approve $95,000 for us-east-1? (Attempt 3, at 10:02)')).toBe(
    'approve $95,000 for us-east-1 attempt at',
  );
});
