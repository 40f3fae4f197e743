import { Message } from '@agent-center/contracts';
import { type Log, occasionalWarning, poll, type Poller } from '@agent-center/runtime';
import { type Database, listSetAside, releaseSetAside } from '@agent-center/store';
import { applyMessages } from '../apply/apply-messages.ts';
import { CANNOT_READ } from '../consume/set-aside.ts';

const PAGE = 100;

/**
 * During an upgrade, a worker of an older release sets aside the kinds of message that it does not know, such as
 * reports of runs. This applies those that this worker can read, so that no operator has to replay them.
 */
export function keepUnreadMessagesApplied(db: Database, log: Log): Poller {
  let after: string | undefined;

  async function applyPage(): Promise<number | undefined> {
    const page = await listSetAside(db, PAGE, after, CANNOT_READ);
    const readable = page.flatMap((record) => {
      const { data } = Message.safeParse(JSON.parse(record.message));
      return data ? { record, message: { ...data, replay: true } } : [];
    });
    await applyMessages(
      db,
      readable.map(({ message }) => message),
    );
    for (const { record } of readable) await releaseSetAside(db, record);
    if (readable.length > 0)
      log.info({ messages: readable.length }, 'Replayed messages that an older worker could not read');
    after = page.length === PAGE ? page.at(-1)?.id : undefined;
    return readable.length > 0 ? 0 : undefined;
  }

  const onError = occasionalWarning(log, 'Messages that an older worker set aside cannot be replayed now');
  return poll(applyPage, { everyMs: 2000, minPauseMs: 50, onError });
}
