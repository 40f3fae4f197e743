import { noticeSignOut } from '../session/session.ts';
import { toast } from '../ui/toasts.ts';
import { explain } from './client.ts';
import { queryClient } from './queries.ts';

/** For a button with no form to show a failure in. `stale` starts the keys of the queries that it outdates. */
export async function act(what: string, stale: string, run: () => Promise<unknown>): Promise<void> {
  try {
    await run();
  } catch (error) {
    noticeSignOut(error);
    toast({ tone: 'danger', message: `Could not ${what}`, detail: explain(error) });
  }
  await queryClient.invalidateQueries({ queryKey: [stale] });
}
