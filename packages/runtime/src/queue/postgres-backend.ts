import { createPostgresBackend, type PostgresQueueBackend, withBackend } from 'bullmq';
import type { Log } from '../process/log.ts';
import { withSearchPath } from '../settings/connection-urls.ts';
import { type Backend, CONNECT_WAIT_MS, type ListedJob, QUEUE_OPTIONS } from './backend.ts';
import { IDENTITY, postgresLanes } from './lanes/postgres-lanes.ts';
import { oncePerName, openQueues } from './open-queues.ts';
import { queueSchemaOf } from './postgres-schema.ts';

// The statements rely on BullMQ's private `job` table, and backend.test.ts fails if that changes.

// Naming the priority lets BullMQ's index of waiting jobs supply the order.
const LIST_HEAD = `
  SELECT id, ${IDENTITY} AS identity, true AS "isActive" FROM job WHERE queue = $1 AND state = 'active'
  UNION ALL (
    SELECT id, ${IDENTITY}, false FROM job WHERE queue = $1 AND state = 'waiting' AND priority = 0
    ORDER BY seq LIMIT $2
  )`;

const REMOVE_WAITING = `
  DELETE FROM job
  WHERE queue = $1 AND id = ANY ($2) AND state = 'waiting'
    AND ${IDENTITY} = ($3::text[])[array_position($2, id)]`;

// BullMQ's own call for several jobs creates two temporary tables each time, which costs more than applying them.
const ADD_JOBS = `
  WITH added AS (
    INSERT INTO job (queue, id, seq, name, state, data, opts, added_at_ms)
    SELECT $1, next_job_id($1), nextval('job_seq'), job->>'name', 'waiting', job->'data', $3, $4
    FROM jsonb_array_elements($2) AS job
  )
  SELECT pg_notify('bullmq_jobs', $1)`;

const JOB_OPTIONS = JSON.stringify(QUEUE_OPTIONS.defaultJobOptions);

interface Connecting {
  readyPromise?: Promise<void>;
  waitUntilReady(): Promise<void>;
}

/**
 * BullMQ keeps the outcome of its first connection for good. After a failure, a queue would never work, and a
 * worker would loop without letting anything else in the process run.
 */
function forgettingFailedConnection<Opened extends { getBackend(): unknown }>(opened: Opened): Opened {
  const backend = opened.getBackend() as Connecting & { connection: Connecting };
  for (const each of [backend, backend.connection]) {
    const waitUntilReady = each.waitUntilReady.bind(each);
    each.waitUntilReady = () =>
      waitUntilReady().catch((error: unknown) => {
        each.readyPromise = undefined;
        throw error;
      });
  }
  return opened;
}

/** `prepareQueueSchema` must have run. `feedSchema` is the schema of the feed's own tables. */
export function postgresBackend(url: string, log: Log, feedSchema = 'public'): Backend {
  const { Queue, Worker } = withBackend(createPostgresBackend);
  const schema = queueSchemaOf(feedSchema);
  const connection = {
    // BullMQ sets the search path too, but any options in the URL would replace its own.
    connectionString: withSearchPath(url, schema),
    schema,
    max: 4,
    connectionTimeoutMillis: CONNECT_WAIT_MS,
  };
  // These classes differ from those for Redis only in the type of their connection.
  const queues = openQueues(
    {
      queue: (name) => forgettingFailedConnection(new Queue(name, { ...QUEUE_OPTIONS, connection })) as never,
      worker: (name, process, options) =>
        forgettingFailedConnection(new Worker(name, process, { ...options, connection })) as never,
    },
    log,
  );

  /** Uses the queue's own pool, whose search path leads to BullMQ's schema. */
  async function run<Row>(statement: string, name: string, values: unknown[]): Promise<Row[]> {
    const { connection } = queues.queue(name).getBackend() as unknown as PostgresQueueBackend;
    await connection.waitUntilReady();
    return (await connection.pool.query<Row>(statement, [name, ...values])).rows;
  }

  const lanes = oncePerName((name) => postgresLanes((statement, values) => run(statement, name, values)));

  return {
    ...queues,
    async addJobs(name, jobs) {
      await run(ADD_JOBS, name, [JSON.stringify(jobs), JOB_OPTIONS, Date.now()]);
      lanes(name).wakeWatchers();
    },
    lanes,
    countWorkers: async (name) => lanes(name).countWatchers() + (await queues.queue(name).getWorkersCount()),
    memoryShare: () => Promise.resolve(0),
    isConnected: () => true,
    keepConfigured: (configure) => configure(),
    requeuesAtFront: false,
    listHead: (name, limit) => run<ListedJob>(LIST_HEAD, name, [limit]),
    async removeWaiting(name, jobs) {
      await run(REMOVE_WAITING, name, [jobs.map(({ id }) => id), jobs.map(({ identity }) => identity)]);
    },
  };
}
