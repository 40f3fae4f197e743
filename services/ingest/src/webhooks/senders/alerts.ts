import { isRecord, MAX_WEBHOOK_EVENTS, type Priority, type Report } from '@agent-center/contracts';
import { mapInTurns } from '@agent-center/runtime';
import { digest, type PostDraft, normalizeGroupKey, normalizePost } from '../normalize-post.ts';
import { latestOf, recordOf, textOf, timeOf } from '../payload-values.ts';
import { textOfAlert } from './alert-text.ts';

/** Grafana sends the same payload as Alertmanager, with a few more links. */
export type AlertSender = 'alertmanager' | 'grafana';

export interface AlertGroup {
  alerts: unknown[];
  groupKey?: unknown;
  commonLabels?: unknown;
  truncatedAlerts?: unknown;
  externalURL?: unknown;
}

const PRIORITY_BY_SEVERITY = new Map<string, Priority>([
  ['critical', 'urgent'],
  ['page', 'urgent'],
  ['error', 'high'],
  ['high', 'high'],
  ['low', 'low'],
  ['info', 'low'],
  ['none', 'min'],
]);

/**
 * By convention these need no action. "none" marks the alert that always fires to prove that alerting works.
 */
const ACTIVITY_SEVERITIES = ['info', 'none'];
const TAG_LABELS = ['severity', 'team', 'service', 'namespace', 'cluster', 'env', 'job'];

function draftOf(alert: Record<string, unknown>, group: AlertGroup): Omit<PostDraft, 'group_key' | 'app'> {
  const [labels, annotations] = [recordOf(alert.labels), recordOf(alert.annotations)];
  const severity = textOf(labels.severity).toLowerCase();
  return {
    type: 'alert.firing',
    category: ACTIVITY_SEVERITIES.includes(severity) ? 'activity' : 'attention',
    priority: PRIORITY_BY_SEVERITY.get(severity) ?? 'normal',
    ...textOfAlert(alert, group.commonLabels),
    blocked_on: annotations.blocked_on,
    links: [alert.generatorURL, group.externalURL],
    actions: {
      Runbook: annotations.runbook_url,
      Dashboard: alert.dashboardURL || annotations.dashboard_url,
      Panel: alert.panelURL,
      Silence: alert.silenceURL,
    },
    tags: TAG_LABELS.map((label) => textOf(labels[label]) && `${label}:${textOf(labels[label])}`),
    metadata: { labels, starts_at: timeOf(alert.startsAt), values: alert.values ?? undefined },
  };
}

function reportOf(alert: Record<string, unknown>, group: AlertGroup, app: AlertSender): Report {
  const labels = recordOf(alert.labels);
  const name = textOf(labels.alertname) || 'Alert';
  const pairs = (): string[] => Object.entries(labels).map(([label, value]) => `${label}=${textOf(value)}`);
  const group_key = `${app}/${name}/${textOf(alert.fingerprint) || digest(pairs().sort())}`;
  const startsAt = timeOf(alert.startsAt);

  if (textOf(alert.status).toLowerCase() === 'resolved') {
    const at = latestOf(alert.startsAt, alert.endsAt);
    return {
      kind: 'resolve',
      group_key: normalizeGroupKey(group_key),
      stamp: at ? { at, id: 'resolved' } : undefined,
    };
  }
  return {
    kind: 'fire',
    post: normalizePost({ ...draftOf(alert, group), group_key, app }),
    stamp: startsAt ? { at: startsAt, id: 'firing', ongoing: true } : undefined,
  };
}

/** Reports that some alerts were left out, by the sender or by our own limit, so that the loss is visible. */
function truncationReport(missing: number, group: AlertGroup, app: AlertSender, reports: Report[]): Report {
  const name = textOf(group.groupKey);
  const post = normalizePost({
    type: 'alert.truncated',
    category: 'activity',
    priority: 'high',
    title: `${missing} more ${missing === 1 ? 'alert' : 'alerts'} of one group did not fit in its notification`,
    body: 'They have no cards. Group alerts more finely, or let the sender include more of them.',
    group_key: `${app}/truncated/${digest(name)}`,
    app,
    links: [group.externalURL],
    metadata: { group: name },
  });
  return { kind: 'fire', post, idempotency_key: digest(app, name, missing, reports[0]?.stamp) };
}

/** Each alert gets its own card, because the alerts of a group fire and resolve at different times. */
export async function reportsOfAlerts(group: AlertGroup, app: AlertSender): Promise<Report[]> {
  const alerts = group.alerts.filter(isRecord);
  const reports = await mapInTurns(alerts.slice(0, MAX_WEBHOOK_EVENTS), (alert) =>
    reportOf(alert, group, app),
  );
  const missing = alerts.length - reports.length + (Math.max(0, Number(textOf(group.truncatedAlerts))) || 0);
  return missing > 0 ? [...reports, truncationReport(missing, group, app, reports)] : reports;
}
