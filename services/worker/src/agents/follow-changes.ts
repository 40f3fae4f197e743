import { nextLaneChange } from '@agent-center/contracts';
import { type Log, occasionalWarning, poll, type Poller } from '@agent-center/runtime';
import type { Transport } from '@agent-center/runtime/queue';
import {
  claimAgentChange,
  type Database,
  followAgentChange,
  listLaneChangers,
  releaseAgentChange,
  saveLaneChanges,
} from '@agent-center/store';

const POLL_MS = 1000;

/** Saving a step holds up these agents' posts for a moment. */
const LANES_AT_ONCE = 200;

/** Moves the cards and runs of the agents that were moved, a chunk for each in turn, and shows renames to the streams. */
export function keepCardsWithAgents(db: Database, log: Log): Poller {
  async function followNext(): Promise<number | undefined> {
    const startedAt = new Date();
    const agentId = await claimAgentChange(db, startedAt);
    if (!agentId) return undefined;
    const { isDone } = await followAgentChange(db, agentId);
    // It rests as long as it has worked, so that the agent's own posts get the lock in between.
    const restMs = Date.now() - startedAt.getTime();
    if (!isDone) await releaseAgentChange(db, agentId, new Date(Date.now() + restMs));
    return restMs + 1;
  }
  return poll(followNext, {
    everyMs: POLL_MS,
    onError: occasionalWarning(log, 'The cards of moved agents cannot follow them now'),
  });
}

/** Takes the agents that were moved, step by step, to a lane of their new fleet. */
export function keepLanesWithAgents(db: Database, transport: Transport, log: Log): Poller {
  const queue = transport.messageQueue('posts');
  async function takeSteps(): Promise<number | undefined> {
    const changers = await listLaneChangers(db);
    if (changers.length === 0) return undefined;
    const now = Date.now();
    const { byLane } = await queue.oldestJobs();
    const steps = changers
      .map((agent) => ({ ...agent, next: nextLaneChange(agent, (lane) => byLane.get(lane), now) }))
      .filter(({ lane, next }) => next !== lane);
    if (steps.length === 0) return undefined;
    await saveLaneChanges(db, steps.slice(0, LANES_AT_ONCE));
    transport.wakeups.publish('credentials', null);
    return steps.length > LANES_AT_ONCE ? 0 : undefined;
  }
  return poll(takeSteps, {
    everyMs: POLL_MS,
    onError: occasionalWarning(log, "Moved agents cannot change to their new fleet's lanes now"),
  });
}
