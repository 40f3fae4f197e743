import type { Page, Run, RunCounts, RunDetail, RunStep } from '@agent-center/contracts';
import type { Input } from '../operations.ts';
import { itemsOf } from '../paging.ts';
import type { RequestOptions } from '../posting.ts';
import { idOf } from './arguments.ts';
import { TimelineMethods } from './timelines.ts';

export type RunQuery = NonNullable<Input<'GET /api/v1/runs'>['query']>;
export type RunStepQuery = NonNullable<Input<'GET /api/v1/runs/:id'>['query']>;

/** A run, or its `id`. That is the server's, and not the `run_id` that its agent chose. */
export type RunOrId = string | Pick<Run, 'id'>;

/** Reads runs. */
export abstract class RunMethods extends TimelineMethods {
  /** One page of runs. */
  async runPage(query: RunQuery = {}, { signal }: RequestOptions = {}): Promise<Page<Run>> {
    return (await this.callWithRetries('GET /api/v1/runs', { query, signal })).body;
  }

  /** Every run that matches, those that wait first, fetched a page of `limit` at a time. */
  runs(query: Omit<RunQuery, 'cursor'> = {}, options: RequestOptions = {}): AsyncGenerator<Run, void> {
    return itemsOf((cursor) => this.runPage({ ...query, cursor }, options));
  }

  /** One run, with one page of its steps. */
  async getRun(run: RunOrId, query: RunStepQuery = {}, { signal }: RequestOptions = {}): Promise<RunDetail> {
    const input = { params: { id: idOf(run) }, query, signal };
    return (await this.callWithRetries('GET /api/v1/runs/:id', input)).body;
  }

  /** All that a run did, oldest first unless `order` is "newest". */
  runSteps(
    run: RunOrId,
    query: Omit<RunStepQuery, 'cursor'> = {},
    options: RequestOptions = {},
  ): AsyncGenerator<RunStep, void> {
    return itemsOf(async (cursor) => {
      const { steps, next_cursor } = await this.getRun(run, { ...query, cursor }, options);
      return { items: steps, next_cursor };
    });
  }

  /** How many runs are waiting and working, and how many failed or were lost in the last 24 hours. */
  async runCounts(
    query: Pick<RunQuery, 'agent' | 'fleet'> = {},
    { signal }: RequestOptions = {},
  ): Promise<RunCounts> {
    return (await this.callWithRetries('GET /api/v1/runs/counts', { query, signal })).body;
  }
}
