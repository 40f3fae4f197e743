import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from './lines.ts';

test('the lines are the same wherever the bytes are cut', () => {
  const bytes = Buffer.from('\ufeffcafé\r\n\n  \n\x1b[31m日本語\x1b[0m\n10%\r100%\nlast');
  fc.assert(
    fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
      const [lines, ends] = [new LineSplitter(), [...cuts.sort((a, b) => a - b), bytes.length]];
      const read = ends.flatMap((end, index) => lines.add(bytes.subarray(ends[index - 1] ?? 0, end)));
      expect([...read, ...lines.end()]).toEqual(['café', '日本語', '100%', 'last']);
    }),
    { seed: 1 },
  );
});

test.for([
  ['its last state', '\n', '10000 of 10000'],
  ['its last state, after a last return', '\r\x1b[0m\n', '10000 of 10000'],
  ['the error that replaces it', '\rfatal: the real cause\n', 'fatal: the real cause'],
])('a long progress bar leaves %s', ([, end, shown]) => {
  const writes = [...Array.from({ length: 10_000 }, (_, n) => `\r${n + 1} of 10000`), end];
  for (const parts of [writes, [writes.join('')]]) {
    const lines = new LineSplitter();
    expect(parts.flatMap((part) => lines.add(Buffer.from(part)))).toEqual([shown]);
  }
});
