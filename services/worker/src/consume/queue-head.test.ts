import { createPostgresBackend, withBackend } from 'bullmq';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startPostgres } from '../../../../test/support/postgres.ts';
import { readHead } from './queue-head.ts';

const { Queue, Worker } = withBackend(createPostgresBackend);

let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres?.destroy());

async function queueOf(name, bundles) {
  const connection = { connectionString: postgres.url, migrate: true };
  const queue = new Queue(name, { connection });
  onTestFinished(() => queue.close());
  for (const bundle of bundles) await queue.add('bundle', bundle);
  return { queue, connection };
}

const messagesOf = (head) => head.flatMap(({ messages }) => messages);

test('a job that went to the back of the queue is still applied first', async () => {
  const { queue, connection } = await queueOf('order', [{ messages: ['older'] }, { messages: ['newer'] }]);
  const worker = new Worker('order', null, { connection });
  onTestFinished(() => worker.close(true));
  const own = await worker.getNextJob('token');
  await own.moveToWait('token');
  expect((await queue.getWaiting()).map(({ data }) => data.messages[0])).toEqual(['newer', 'older']);

  expect(messagesOf(await readHead(queue, own))).toEqual(['older', 'newer']);
});

test('the head ends at its weight, however few messages that is', async () => {
  const heavy = [1, 2, 3, 4].map((message) => ({ weight: 1024 * 1024, messages: [message] }));
  const { queue } = await queueOf('weight', heavy);

  expect(messagesOf(await readHead(queue))).toEqual([1, 2]);
});
