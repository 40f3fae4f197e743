import type { Run } from '@agent-center/contracts';
import { expect, test } from 'vitest';
import { length, terminalLinkOf } from './wording.ts';

test('a length has its two largest units', () => {
  const seconds = [0.4, 45, 60, 252, 3630, 11_100, 86_460, 180_000];
  expect(seconds.map((each) => length(each * 1000))).toEqual([
    '<1s',
    '45s',
    '1m',
    '4m 12s',
    '1h',
    '3h 5m',
    '1d',
    '2d 2h',
  ]);
});

test("a terminal's link is named after its editor or its host, and no other kind of link is offered", () => {
  const links = ['VSCode://file/src/shop', 'https://ide.example.com/7', 'javascript:alert(1)'];
  expect(links.map((terminal_link) => terminalLinkOf({ terminal_link } as Run)?.label)).toEqual([
    'VS Code',
    'ide.example.com',
    undefined,
  ]);
});
