import { expect, test } from 'vitest';
import { Tail } from './tail.ts';

function tailOf(max, ...writes) {
  const tail = new Tail(max);
  for (const text of writes) tail.add(text);
  return tail.text();
}

test.for([
  ['a BOM and CRLF', ['\ufeffone\r\n', 'two\r\n'], 'one\ntwo'],
  ['a colour that two writes share', ['\x1b[3', '1mred\x1b[0m\x07'], 'red'],
  ['a progress bar', ['10%\r', '99%\r', '\n\tdone'], '99%\n\tdone'],
])('%s leaves plain text', ([, writes, text]) => {
  expect(tailOf(100, ...writes)).toBe(text);
});

test('it keeps the end, in whole characters, and says that there was more', () => {
  expect(tailOf(4, '🙂'.repeat(4))).toBe('🙂🙂🙂🙂');
  expect(tailOf(4, ...Array(1000).fill('🙂'), 'z')).toBe('…🙂🙂z');
});
