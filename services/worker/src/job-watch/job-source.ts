import { addAbortSignal, PassThrough } from 'node:stream';
import type { Cluster } from '@agent-center/runtime/kubernetes';
import type { V1Job, V1Status } from '@kubernetes/client-node';

const PAGE = 200;
const LIST_MS = 30_000;
const WATCH_SECONDS = 240;
/** The API server ends each watch on time. One that outlasts that has lost its connection. */
const WATCH_LIMIT_MS = (WATCH_SECONDS + 15) * 1000;

/** Jobs as they stand, and the version from which to go on once they are dealt with. */
export interface Sighting {
  jobs: V1Job[];
  version?: string;
}

/** The API server no longer has the changes since that version. */
export class VersionExpired extends Error {}

/** The labelled Jobs of one namespace, or of all. */
export class JobSource {
  constructor(
    private readonly cluster: Cluster,
    readonly namespace: string | undefined,
    private readonly labelSelector: string,
  ) {}

  async list(): Promise<Sighting> {
    const { cluster, namespace, labelSelector } = this;
    const api = cluster.config.makeApiClient(cluster.client.BatchV1Api);
    const jobs: V1Job[] = [];
    for (let _continue: string | undefined; ;) {
      const query = { labelSelector, limit: PAGE, _continue };
      const { items, metadata } = await (namespace
        ? api.listNamespacedJob({ ...query, namespace }, cluster.limitedTo(LIST_MS))
        : api.listJobForAllNamespaces(query, cluster.limitedTo(LIST_MS)));
      // Their pod templates are most of their size.
      jobs.push(...items.map(({ metadata, status }) => ({ metadata, status })));
      _continue = metadata?._continue;
      if (!_continue) return { jobs, version: metadata?.resourceVersion };
    }
  }

  /** Each change after `version`, until the API server ends the watch. The first says only that it is open. */
  async *watch(version: string, stopping: AbortSignal): AsyncGenerator<Sighting> {
    const { cluster, namespace, labelSelector } = this;
    const sightings = addAbortSignal(stopping, new PassThrough({ objectMode: true }));
    const limit = setTimeout(() => sightings.destroy(new Error('The watch fell silent')), WATCH_LIMIT_MS);
    let ended = false;

    function onEvent(type: string, object: V1Job & V1Status): void {
      if (type !== 'ERROR') {
        const jobs = type === 'ADDED' || type === 'MODIFIED' ? [object] : [];
        sightings.write({ jobs, version: object.metadata?.resourceVersion });
      } else sightings.destroy(object.code === 410 ? new VersionExpired() : new Error(object.message));
    }
    function onEnd(error?: Error & { statusCode?: number }): void {
      ended = true;
      if (error) sightings.destroy(error.statusCode === 410 ? new VersionExpired() : error);
      else sightings.end();
    }
    const watching = new cluster.client.Watch(cluster.config).watch(
      `/apis/batch/v1${namespace ? `/namespaces/${namespace}` : ''}/jobs`,
      { labelSelector, resourceVersion: version, allowWatchBookmarks: true, timeoutSeconds: WATCH_SECONDS },
      onEvent,
      onEnd,
    );
    watching.then(() => ended || sightings.write({ jobs: [] }), onEnd);

    try {
      yield* sightings as AsyncIterable<Sighting>;
    } finally {
      clearTimeout(limit);
      watching.then((request) => request.abort()).catch(() => undefined);
    }
  }
}
