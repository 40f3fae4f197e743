import { MAX_TITLE_LENGTH, oneLine } from '../normalize-post.ts';
import { recordOf, textOf } from '../payload-values.ts';

type Labels = Map<string, string>;

/** The labels by which kube-state-metrics and the kubelet name an object in a namespace. */
const OBJECT_LABELS = [
  'deployment',
  'statefulset',
  'daemonset',
  'cronjob',
  'job_name',
  'horizontalpodautoscaler',
  'poddisruptionbudget',
  'persistentvolumeclaim',
  'resourcequota',
  'pod',
];
/** For an alert about no such object, the first of these is its target. */
const TARGET_LABELS = ['pod', 'persistentvolume', 'node', 'instance', 'service', 'namespace', 'job'];
/** These route an alert, or say where it was scraped or evaluated, and not what it is about. */
const OMITTED_LABELS = new Set([
  ...['alertname', 'rulename', 'severity', 'team'],
  ...['job', 'uid', 'metrics_path', 'prometheus', 'prometheus_replica'],
  ...['datasource_uid', 'ref_id'],
]);
const EXPORTER_JOB = /exporter|kube-state-metrics/;
const SCRAPED_ADDRESS = /^([\d.]+|\[[\da-f:]+\]):\d+$/;
const MAX_OTHER_LABELS = 4;
const MAX_LABEL_LENGTH = 80;
const MAX_SUBJECT_LENGTH = 200;

/** Grafana renames an alert whose query failed or found nothing, and keeps its name in `rulename`. */
const GRAFANA_STATES = ['DatasourceNoData', 'DatasourceError'];

function labelsOf(sent: unknown): Labels {
  const labels = Object.entries(recordOf(sent)).map(([name, value]) => [name, textOf(value)] as const);
  return new Map(labels.filter(([name, value]) => value && !name.startsWith('__')));
}

/** An exporter reports on other things than itself, but Prometheus labels its metrics with its own pod. */
function withoutExporter(labels: Labels): Labels {
  const job = labels.get('job') ?? '';
  if (!EXPORTER_JOB.test(job)) return labels;
  const kept = new Map(labels);
  if (labels.get('pod')?.includes(job)) for (const name of ['pod', 'container']) kept.delete(name);
  if (job.includes('kube-state-metrics')) for (const name of ['instance', 'service']) kept.delete(name);
  return kept;
}

/** The labels that name the alert's target, such as its namespace and its pod. */
function targetLabels(labels: Labels): string[] {
  const object = labels.has('namespace') && OBJECT_LABELS.find((name) => labels.has(name));
  return object ? ['namespace', object] : TARGET_LABELS.filter((name) => labels.has(name)).slice(0, 1);
}

/** Whether a label that is not the target's only says which address, Service or port was scraped. */
function isScrapeLabel(name: string, labels: Labels): boolean {
  // Outside Kubernetes, these labels are an application's own. So is an endpoint that is a path.
  if (!labels.has('namespace')) return false;
  const value = labels.get(name) ?? '';
  if (name === 'instance') return SCRAPED_ADDRESS.test(value) || value === labels.get('node');
  if (name === 'endpoint') return !value.includes('/');
  return name === 'service' || (name === 'namespace' && (labels.has('endpoint') || labels.has('node')));
}

/**
 * What tells an alert from the others of its rule: its target, and then its other labels. Whatever the
 * summary says already is left out.
 */
function subjectOf(sent: Labels, common: Record<string, unknown>, summary: string): string {
  const labels = withoutExporter(sent);
  const said = new Set(summary.split(/[\s()[\]"'`,;]+/).map((word) => word.replace(/[.:]$/, '')));
  const isSaid = (value: string): boolean => said.has(value) || (/\s/.test(value) && summary.includes(value));
  const valueOf = (name: string): string => labels.get(name) ?? '';

  const target = targetLabels(labels);
  const unsaid = target.map(valueOf).filter((value) => !isSaid(value));
  const others = [...labels.keys()]
    .filter((name) => !target.includes(name) && !OMITTED_LABELS.has(name) && !isScrapeLabel(name, labels))
    .filter((name) => !isSaid(valueOf(name)))
    // If there are too many, those that the whole group shares are the least telling.
    .sort((a, b) => Number(Object.hasOwn(common, a)) - Number(Object.hasOwn(common, b)))
    .slice(0, MAX_OTHER_LABELS)
    .map((name) => oneLine(`${name}=${valueOf(name)}`, MAX_LABEL_LENGTH));
  const targetText = isSaid(unsaid.join('/')) ? '' : unsaid.join('/');
  return oneLine([targetText, ...others].filter(Boolean).join(', '), MAX_SUBJECT_LENGTH);
}

/** `commonLabels` are those that every alert of the delivery has. */
export function textOfAlert(
  alert: Record<string, unknown>,
  commonLabels: unknown,
): { title: string; body: string } {
  const [labels, annotations] = [labelsOf(alert.labels), recordOf(alert.annotations)];
  const name = labels.get('alertname') ?? 'Alert';
  const summary = textOf(annotations.summary) || textOf(annotations.title);
  const description = textOf(annotations.description) || textOf(annotations.message);
  // The rule's summary describes a condition that was never evaluated, so it would make a false title.
  const rule = GRAFANA_STATES.includes(name) ? labels.get('rulename') : undefined;

  const headline = oneLine(rule ?? summary, MAX_TITLE_LENGTH);
  const subject = subjectOf(labels, recordOf(commonLabels), headline);
  const end = subject && ` (${subject})`;
  return {
    title: oneLine(headline ? `${name}: ${headline}` : name, MAX_TITLE_LENGTH - end.length) + end,
    body: [textOf(annotations.Error), rule && summary, description].filter(Boolean).join('\n\n'),
  };
}
