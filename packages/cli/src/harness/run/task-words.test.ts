import { expect, test } from 'vitest';
import { taskWords } from './task-words.ts';

test.for([
  ['\ufeff\r\n  Fix\tthe  cart \r\nIt is broken', 'Fix the cart'],
  ['<ide_opened_file>a.ts</ide_opened_file>\n<hook_context>Policy</hook_context>\n\nFix it', 'Fix it'],
  ['# Context from my IDE setup:\n\n## My request for Codex:\nFix it', 'Fix it'],
  ['<task-notification><status>done</status></task-notification>', undefined],
  ['<b> is not closed', '<b> is not closed'],
  ['\x1b[1mDeploy\x1b[0m with API_KEY=hunter2', 'Deploy with API_KEY=[redacted]'],
  [`${'word '.repeat(12)}https://app:hunter2${'a'.repeat(60)}@example.com`, `${'word '.repeat(12).trim()}…`],
  ['', undefined],
])('the first words of %j', ([prompt, words]) => {
  expect(taskWords(prompt)).toBe(words);
});
