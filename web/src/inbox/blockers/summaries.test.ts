import { expect, test } from 'vitest';
import { Summaries } from './summaries.ts';

function serving(blocker: { cause: string; cards: number; unread: number }) {
  const asked: string[][] = [];
  const summaries = new Summaries(undefined, async (causes) => {
    asked.push(causes);
    return causes.includes(blocker.cause) ? [{ ...blocker }] : [];
  });
  return { summaries, asked };
}

test('after a change, only the changed causes and the blockers are asked about again', async () => {
  const { summaries, asked } = serving({ cause: 'named.a', cards: 2, unread: 2 });
  const causes = ['named.a', 'words.b', 'words.c'];
  await summaries.load(causes);
  await summaries.load(causes);
  summaries.outdate(['words.c']);
  await summaries.load(causes);

  expect(asked).toEqual([causes, ['named.a', 'words.c']]);
});

test('an action shows at once, and is taken back if the server did not do it', async () => {
  const { summaries } = serving({ cause: 'named.a', cards: 2, unread: 2 });
  await summaries.load(['named.a']);
  const during = (action) =>
    summaries.assuming({ causes: ['named.a'], action }, async () => summaries.get('named.a'));

  expect(await during('read')).toMatchObject({ unread: 0 });
  expect(await during('archive')).toBeUndefined();
  expect(summaries.get('named.a')).toMatchObject({ unread: 2 });
});
