import { type Post, THROTTLE_TYPES } from '@agent-center/contracts';
import type { Throttle } from '@agent-center/store';

const REPORTS_REFUSED =
  'further reports are being refused, so runs may be out of date under Now. Posts are counted apart, and asks still get through.';
const ENDS = 'This card is resolved a few minutes after the last refusal.';

/** An agent's title leaves its name out, so that many agents that are throttled at once make one blocker. */
export function throttlePost({
  scope,
  subject,
  unit,
  per_minute,
}: Pick<Throttle, 'scope' | 'subject' | 'unit' | 'per_minute'>): Post {
  const rate = `${per_minute} ${per_minute === 1 ? unit.slice(0, -1) : unit} a minute`;
  const isOfReports = unit === 'reports';
  const setting = unit === 'signals' ? 'SIGNAL_RATE_LIMIT_PER_MINUTE' : 'RATE_LIMIT_PER_MINUTE';
  const asks = scope === 'fleet' ? ', asks among them' : '';
  const refused = isOfReports ? REPORTS_REFUSED : `further ${unit} are being refused${asks}.`;
  const culprit = isOfReports ? 'the agent with the most runs under Now' : 'the noisiest agent under Plots';
  const words =
    scope === 'fleet'
      ? {
          title: `Fleet ${subject} is being throttled`,
          body: `Its agents together reached its rate limit of ${rate}, and ${refused} Alarms about its silent agents may come late. This agent was the first to be refused, and need not be the cause. Look for ${culprit}, or raise the limit under Fleets. ${ENDS}`,
        }
      : {
          title: 'Agent is being throttled',
          body: `It reached its rate limit of ${rate}, and ${refused} It may be in a loop, or many senders may share its token. If it is meant to send this much, raise \`${setting}\`. ${ENDS}`,
        };
  return {
    ...words,
    type: THROTTLE_TYPES[scope],
    category: 'attention',
    priority: 'normal',
    metadata: { rate_limit_per_minute: per_minute, unit },
  };
}
