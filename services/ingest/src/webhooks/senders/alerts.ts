import { isRecord, MAX_WEBHOOK_EVENTS, type Priority, type Report } from '@agent-center/contracts';
import { digest, type Draft, fitKey, fitPost, recordOf, textOf, timeOf } from '../fit.ts';

/** Grafana sends Alertmanager's shape, with more links. */
export type AlertSender = 'alertmanager' | 'grafana';

export interface AlertGroup {
  alerts: unknown[];
  groupKey?: unknown;
  truncatedAlerts?: unknown;
  externalURL?: unknown;
}

const PRIORITY_OF = new Map<string, Priority>([
  ['critical', 'urgent'],
  ['page', 'urgent'],
  ['error', 'high'],
  ['high', 'high'],
  ['low', 'low'],
  ['info', 'low'],
  ['none', 'min'],
]);

/** By convention nobody acts on these: "none" is the alert that always fires, to show that alerting works. */
const NO_ASK = ['info', 'none'];
const TAGGED = ['severity', 'team', 'service', 'namespace', 'cluster', 'env', 'job'];
const PLACES = ['instance', 'pod', 'service', 'namespace'];

function draftOf(alert: Record<string, unknown>, name: string): Omit<Draft, 'group_key' | 'app'> {
  const [labels, annotations] = [recordOf(alert.labels), recordOf(alert.annotations)];
  const severity = textOf(labels.severity).toLowerCase();
  const summary = textOf(annotations.summary) || textOf(annotations.title);
  // A rule's summary is often the same for every target.
  const place = PLACES.map((label) => textOf(labels[label])).find(Boolean) ?? '';
  return {
    type: 'alert.firing',
    category: NO_ASK.includes(severity) ? 'activity' : 'attention',
    priority: PRIORITY_OF.get(severity) ?? 'normal',
    title: [summary ? `${name}: ${summary}` : name, summary.includes(place) ? '' : `(${place})`].join(' '),
    body: textOf(annotations.description) || textOf(annotations.message),
    links: [alert.generatorURL],
    actions: {
      Runbook: annotations.runbook_url,
      Dashboard: alert.dashboardURL || annotations.dashboard_url,
      Panel: alert.panelURL,
      Silence: alert.silenceURL,
    },
    tags: TAGGED.map((label) => textOf(labels[label]) && `${label}:${textOf(labels[label])}`),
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
    const at = [startsAt, timeOf(alert.endsAt)].filter(Boolean).sort().at(-1);
    return { kind: 'resolve', group_key: fitKey(group_key), stamp: at ? { at, id: 'resolved' } : undefined };
  }
  const draft = draftOf(alert, name);
  return {
    kind: 'fire',
    post: fitPost({ ...draft, group_key, app, links: [...draft.links, group.externalURL] }),
    stamp: startsAt ? { at: startsAt, id: 'firing', ongoing: true } : undefined,
  };
}

/** Alerts that went missing must not do so in silence. */
function noticeOf(missing: number, group: AlertGroup, app: AlertSender, reports: Report[]): Report {
  const name = textOf(group.groupKey);
  const post = fitPost({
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

/** One card for each alert, since a group's members fire and resolve at their own times. */
export function reportsOfAlerts(group: AlertGroup, app: AlertSender): Report[] {
  const alerts = group.alerts.filter(isRecord);
  const reports = alerts.slice(0, MAX_WEBHOOK_EVENTS).map((alert) => reportOf(alert, group, app));
  const missing = alerts.length - reports.length + (Math.max(0, Number(textOf(group.truncatedAlerts))) || 0);
  return missing > 0 ? [...reports, noticeOf(missing, group, app, reports)] : reports;
}
