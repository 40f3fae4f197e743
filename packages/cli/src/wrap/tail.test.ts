import { expect, test } from 'vitest';
import { Screen } from './screen.ts';
import { Tail } from './tail.ts';

function tailOf(max, ...writes) {
  const tail = new Tail(max, { redact: true });
  for (const text of writes) tail.add(text);
  return tail.text();
}

test.for([
  ['a BOM and CRLF', ['\ufeffone\r\n', 'two\r\n'], 'one\ntwo'],
  ['a colour that two writes share', ['\x1b[3', '1mred\x1b[0m\x07'], 'red'],
  ['a progress bar', ['10%\r', '99%\r', '\n\tdone'], '99%\n\tdone'],
  ['a line that is written in parts', ['one', '\r', '\ntw', 'o'], 'one\ntwo'],
  ['a link that two writes share', ['\x1b]8;;https://exa', 'mple.com\x1b\\log\x1b]8;;\x07'], 'log'],
  ['a move to a later column', ['Starting\x1b[60G [ok]'], 'Starting [ok]'],
  ['a secret in colour', ['\x1b[1mAPI_TOKEN\x1b[0m=', 'abc'], 'API_TOKEN=[redacted]'],
])('%s leaves plain text', ([, writes, text]) => {
  expect(tailOf(100, ...writes)).toBe(text);
});

test('it keeps the end, in whole characters, and says that there was more', () => {
  expect(tailOf(4, '🙂'.repeat(4))).toBe('🙂🙂🙂🙂');
  expect(tailOf(4, ...Array(1000).fill('🙂'), 'z')).toBe('…🙂🙂z');
});

test.for([
  ['carriage returns', '', (n) => `\r${n} of 10000`, '10000 of 10000'],
  ['a move to the first column', '', (n) => `\x1b[2K\x1b[1G${n} of 10000`, '10000 of 10000'],
  ['backspaces', 'Copied      ', (n) => '\b'.repeat(5) + String(n).padStart(5), 'Copied 10000'],
  ['moves up', 'a\nb\n', (n) => `\x1b[2Aa ${n}\nb ${n}\n`, 'a 10000\nb 10000'],
  ['moves up and down', 'a\nb\n', (n) => `\x1b[2A\x1b[2K\ra ${n}\r\x1b[2B`, 'a 10000\nb'],
] as const)('a progress bar that is drawn with %s leaves the cause in sight', ([, start, draw, bar]) => {
  const writes = ['fatal: the real cause\n', start, ...Array.from({ length: 10_000 }, (_, n) => draw(n + 1))];
  expect(tailOf(100, ...writes)).toBe(`fatal: the real cause\n${bar}`);
  expect(tailOf(100, writes.join(''))).toBe(`fatal: the real cause\n${bar}`);
});

test('a screen is the same wherever the output is cut', () => {
  const output = 'a\r\n\x1b[31mb\x1b(B\x1b]8;;url\x1b\\c\n1%\r2%\x1b[1G3%\b\b4%\n\x1b[1A5%';
  expect([...output].reduce((screen, each) => screen.write(each), new Screen(100)).text()).toBe(
    'a\nbc\n5%\n',
  );
  expect(new Screen(100).write(output).text()).toBe('a\nbc\n5%\n');
});

test('megabytes of progress keep the cause, and megabytes of lines replace it', () => {
  expect(tailOf(12, 'cause\n', `\r${'#'.repeat(999)}`.repeat(2100), '\r100%')).toBe('cause\n100%');
  expect(tailOf(12, 'cause\n', 'line\n'.repeat(500_000), 'end')).toBe('…ne\nline\nend');
});

test('no cut leaves the end of a secret without its label', () => {
  expect(tailOf(20, `password=${'s'.repeat(30)} was refused`)).toBe('…dacted] was refused');
  const key = `-----BEGIN PRIVATE KEY-----\n${`${'s'.repeat(64)}\n`.repeat(50)}-----END PRIVATE KEY-----\n`;
  expect(tailOf(4000, key.repeat(30))).not.toContain('ss');
});
