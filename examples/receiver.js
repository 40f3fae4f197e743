// Sleeps until an event wakes it:
//
//   node examples/receiver.js
//   agent-center emit shop.prod 'Checkout is down' --trigger page
import { Client } from 'agent-center/client';

const feed = new Client();
const stopping = new AbortController();
process.once('SIGTERM', () => stopping.abort());

await feed.on(
  'page',
  async (event) => {
    // An event can come twice, and with its id as the key the post still counts once.
    await feed.post({
      type: 'page.taken',
      title: `Looking into: ${event.message.slice(0, 200)}`,
      idempotency_key: event.id,
    });
  },
  { signal: stopping.signal },
);
