import { addAbortSignal, PassThrough } from 'node:stream';
import type { Cluster } from '@agent-center/runtime/kubernetes';
import type { V1Job, V1Status } from '@kubernetes/client-node';

const PAGE = 200;
const LIST_MS = 30_000;
const WATCH_SECONDS = 240;
/**
 * The API server ends each watch after WATCH_SECONDS, so a watch that lasts longer has lost its connection.
 */
const WATCH_LIMIT_MS = (WATCH_SECONDS + 15) * 1000;

/** The current state of some Jobs, and the resource version to resume from once they have been handled. */
export interface JobUpdate {
  jobs: V1Job[];
  deleted?: V1Job[];
  /** These are all the Jobs that there are. */
  isComplete?: boolean;
  version?: string;
}

/**
 * The Kubernetes API server no longer has the changes since that resource version, so list the Jobs again.
 */
export class VersionExpiredError extends Error {}

/** Lists and watches the Jobs that match a label selector, in one namespace or in all of them. */
export class JobSource {
  constructor(
    private readonly cluster: Cluster,
    readonly namespace: string | undefined,
    private readonly labelSelector: string,
  ) {}

  async list(): Promise<JobUpdate> {
    const { cluster, namespace, labelSelector } = this;
    const api = cluster.config.makeApiClient(cluster.client.BatchV1Api);
    const jobs: V1Job[] = [];
    for (let _continue: string | undefined; ;) {
      const query = { labelSelector, limit: PAGE, _continue };
      const { items, metadata } = await (namespace
        ? api.listNamespacedJob({ ...query, namespace }, cluster.withTimeout(LIST_MS))
        : api.listJobForAllNamespaces(query, cluster.withTimeout(LIST_MS)));
      // Drop each Job's spec, which is most of its size and is not needed.
      jobs.push(...items.map(({ metadata, status }) => ({ metadata, status })));
      _continue = metadata?._continue;
      if (!_continue) return { jobs, isComplete: true, version: metadata?.resourceVersion };
    }
  }

  /**
   * Yields each change after `version`, until the API server ends the watch. An update with no Jobs is
   * yielded when the watch opens.
   */
  async *watch(version: string, stopping: AbortSignal): AsyncGenerator<JobUpdate> {
    const { cluster, namespace, labelSelector } = this;
    const updates = addAbortSignal(stopping, new PassThrough({ objectMode: true }));
    const limit = setTimeout(() => updates.destroy(new Error('The watch fell silent')), WATCH_LIMIT_MS);
    let ended = false;

    function onEvent(type: string, object: V1Job & V1Status): void {
      if (type !== 'ERROR') {
        const jobs = type === 'ADDED' || type === 'MODIFIED' ? [object] : [];
        const deleted = type === 'DELETED' ? [object] : [];
        updates.write({ jobs, deleted, version: object.metadata?.resourceVersion });
      } else updates.destroy(object.code === 410 ? new VersionExpiredError() : new Error(object.message));
    }
    function onEnd(error?: Error & { statusCode?: number }): void {
      ended = true;
      if (error) updates.destroy(error.statusCode === 410 ? new VersionExpiredError() : error);
      else updates.end();
    }
    const watching = new cluster.client.Watch(cluster.config).watch(
      `/apis/batch/v1${namespace ? `/namespaces/${namespace}` : ''}/jobs`,
      { labelSelector, resourceVersion: version, allowWatchBookmarks: true, timeoutSeconds: WATCH_SECONDS },
      onEvent,
      onEnd,
    );
    watching.then(() => ended || updates.write({ jobs: [] }), onEnd);

    try {
      yield* updates as AsyncIterable<JobUpdate>;
    } finally {
      clearTimeout(limit);
      watching.then((request) => request.abort()).catch(() => undefined);
    }
  }
}
