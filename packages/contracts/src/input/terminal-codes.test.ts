import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutTerminalCodes } from './terminal-codes.ts';

test.each([
  ['colours', '\x1b[1;31mfailed\x1b[0m', 'failed'],
  ['true colours', '\x1b[38:2::255:0:0mfailed\x1b[m', 'failed'],
  ['the reset of tput', 'done\x1b(B\x1b[m', 'done'],
  ['cursor movement', '\x1b[?25l\x1b[2K\x1b[1Gstep 2\x1b7', 'step 2'],
  ['a hyperlink', '\x1b]8;;https://example.com/a b\x1b\\the log\x1b]8;;\x1b\\', 'the log'],
  ['a window title', '\x1b]0;déploiement\x07ready', 'ready'],
  ['a write to the clipboard', '\x1b]52;c;aGk=\x07ready', 'ready'],
  ['an eight-bit code', '\x9b31mfailed', 'failed'],
  ['a bell and a delete', 'wake\x07 up\x7f', 'wake up'],
  ['a string that never ends', 'cut \x1b]short', 'cut short'],
  ['a code that was cut off', 'cut \x1b', 'cut '],
])('removes %s', (_, sent, plain) => {
  expect(withoutTerminalCodes(sent)).toBe(plain);
});

test('leaves ordinary text as it is', () => {
  const text = 'a[31m\tb\r\n日本語 👩‍👩‍👧 \\x1b[0m';
  expect(withoutTerminalCodes(text)).toBe(text);
});

test('leaves no code behind, however codes are nested', () => {
  const pieces = fc.constantFrom('\x1b', '\x9b', '\x07', '[', ']', '\\', '3', 'm', 'P', ' ', 'é');
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 30 }), (text) => {
      expect(withoutTerminalCodes(text)).not.toMatch(/\p{Cc}/u);
    }),
    { seed: 1 },
  );
});
