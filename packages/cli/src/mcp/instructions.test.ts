import { fullGuide, guide } from '@agent-center/contracts/guide';
import { expect, test } from 'vitest';
import { instructionsDuringOutage, instructionsThatFit } from './instructions.ts';

test.for(['x', '😀'])('an explanation of any length in %s leaves room for all the rules', (character) => {
  for (let length = 0; length < 3000; length += 7) {
    const text = instructionsDuringOutage(character.repeat(length));
    expect(text.length).toBeLessThanOrEqual(2048);
    expect(text).toContain(character.repeat(Math.min(length, 200)));
    expect(text.endsWith(guide)).toBe(true);
  }
});

test("the gateway's instructions are passed on, unless they are too long", () => {
  expect(instructionsThatFit('Newer rules')).toBe('Newer rules');
  expect(instructionsThatFit(fullGuide)).toBe(guide);
});
