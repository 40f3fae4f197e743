import { afterRunChecked } from '@agent-center/contracts/lifecycle';
import { changeFeed, type Database, runsNamed, stateStep } from '@agent-center/store';

/**
 * Marks the runs that went quiet before the demo started as lost at their deadlines. The worker would not, because
 * it takes the time before the server's start for an outage.
 */
export async function addPastLosses(db: Database): Promise<void> {
  const working = await db.run.findMany({
    where: { state: 'working' },
    select: { agent_id: true, run_id: true },
  });
  const coverage = {
    appliedUntil: new Date().toISOString(),
    outageEnd: new Date(0).toISOString(),
    earlierUptime: () => 0,
  };
  await changeFeed(db, { agentIds: working.map(({ agent_id }) => agent_id) }, async (feed) => {
    const [runs] = await feed.read(runsNamed(working));
    feed.runs.load(runs);
    for (const run of runs) {
      const checked = afterRunChecked({ ...run, check_at: null }, coverage);
      if (checked.is_overdue) feed.runs.put(checked, stateStep({ ...checked, detail: null }));
    }
  });
}
