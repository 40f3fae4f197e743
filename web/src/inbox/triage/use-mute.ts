import type { Match } from '@agent-center/contracts';
import { type Ref, shallowRef } from 'vue';
import { errorMessage } from '../../api/client.ts';
import { toast } from '../../ui/toasts.ts';
import { matchLike } from '../blockers/mute-match.ts';
import { fetchMembers } from '../blockers/use-members.ts';
import { isBlockerRow, type Row } from '../list/rows.ts';
import { mayActOn } from '../permissions.ts';

async function matchFor(row: Row, fleet: string | undefined): Promise<Match> {
  if (!isBlockerRow(row)) return { fleet: row.fleet, type: row.type, agent: row.agent_slug };
  return matchLike(row, row.members.length > 0 ? row.members : (await fetchMembers(row.cause, fleet)).items);
}

/** "Mute like this". `muting` is the match that the rule's dialog starts with, while that is open. */
export function useMute(
  current: Readonly<Ref<Row | undefined>>,
  fleet: () => string | undefined,
): { muting: Ref<Match | undefined>; muteLikeThis(): Promise<void> } {
  const muting = shallowRef<Match>();
  async function muteLikeThis(): Promise<void> {
    if (!current.value || !mayActOn(current.value)) return;
    try {
      muting.value = await matchFor(current.value, fleet());
    } catch (error) {
      toast({ tone: 'danger', message: 'Could not mute', detail: errorMessage(error) });
    }
  }
  return { muting, muteLikeThis };
}
