import type { AgentIdentity, Post, StoredCard } from '@agent-center/contracts';
import {
  afterDeadline,
  deadlinePaused,
  laterDeadline,
  latest,
  mayHaveLostPost,
  secondsAfter,
} from '@agent-center/contracts/lifecycle';
import {
  alarmGroupId,
  type AppliedUntil,
  changeOverdue,
  type Database,
  type ExpectedAgent,
  insertOccurrences,
  loadRulebook,
  type NewOccurrence,
  occurrenceOf,
  recordAgentDeadlines,
} from '@agent-center/store';
import { fireGroup } from '../apply/fire.ts';
import { alarmForAgent, alarmForCard, withOutageNote } from './alarm-posts.ts';
import { readCoverage, type Silence } from './coverage.ts';

function agentOf({ agent_id, agent_name, agent_slug, agent_fleet }: StoredCard): AgentIdentity {
  return { id: agent_id, name: agent_name, slug: agent_slug, fleet: agent_fleet };
}

/** Posts do not move a standing deadline, so it is worked out here from the last one. */
function standingDeadlineOf({ last_seen_at, expect_again_in, expected_by }: ExpectedAgent): string {
  return latest(expected_by, last_seen_at && secondsAfter(last_seen_at, expect_again_in));
}

/**
 * Judges a chunk of the deadlines that have come due, and returns false if there were none. The agents' locks
 * keep two workers from judging one twice.
 */
export function raiseAlarms(
  db: Database,
  applied: AppliedUntil,
  outageEndOf: (fleet: string) => string,
): Promise<boolean> {
  return changeOverdue(db, applied, async ({ cards, agents, owners }, feed) => {
    const isRevoked = (agentId: string): boolean => owners.get(agentId)?.is_revoked ?? false;
    const silenceOf = ({ id, last_seen_at }: ExpectedAgent): Silence => ({ agent_id: id, last_seen_at });
    const silences = [...cards, ...agents.map(silenceOf)];
    const coverageOf = await readCoverage(feed, { applied, outageEndOf }, owners, silences);

    // A person may have restored an earlier alarm, which the new one must fold into.
    await feed.loadOpenCards([
      ...cards.map(({ agent_id, group_id }) => ({ agent_id, group_id: alarmGroupId(group_id) })),
      ...agents.map(({ id }) => ({ agent_id: id, group_id: alarmGroupId() })),
    ]);
    const context = { draft: feed.draft, rulebook: await loadRulebook(feed), now: new Date().toISOString() };
    const occurrences: NewOccurrence[] = [];

    function raise(agent: AgentIdentity, groupId: string, post: Post, seconds: number, due: string): string {
      const hadOutage = mayHaveLostPost(due, seconds, outageEndOf(agent.fleet));
      const firing = { post: hadOutage ? withOutageNote(post) : post, at: context.now };
      const alarm = fireGroup(context, agent, groupId, firing);
      occurrences.push(occurrenceOf(alarm, firing));
      return alarm.id;
    }

    // A post that was still queued when its agent was revoked can have set a deadline since.
    for (const card of cards) {
      const agent = agentOf(card);
      const raiseForCard = (seconds: number, due: string): string =>
        raise(agent, alarmGroupId(card.group_id), alarmForCard(card, seconds), seconds, due);
      feed.draft.put(
        isRevoked(agent.id)
          ? deadlinePaused(card)
          : afterDeadline(card, coverageOf(card, agent.fleet), raiseForCard),
      );
    }
    const deadlines = agents.map((agent) => {
      const { id, expect_again_in: seconds } = agent;
      if (isRevoked(id)) return { id, expected_by: null, alarm_id: null };
      const due = standingDeadlineOf(agent);
      const expected_by = laterDeadline(due, seconds, coverageOf(silenceOf(agent), agent.fleet));
      const alarm_id = expected_by ? null : raise(agent, alarmGroupId(), alarmForAgent(agent), seconds, due);
      return { id, expected_by, alarm_id };
    });
    recordAgentDeadlines(feed, deadlines);
    feed.writes.push(insertOccurrences(occurrences));
  });
}
