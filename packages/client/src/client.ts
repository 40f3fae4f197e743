import type { BatchResult, Channel as ChannelSummary, OwnCard, Receipt } from '@agent-center/contracts';
import { type ActiveRun, asRun, type RunOptions } from './active-run.ts';
import { Channel } from './awareness/channel.ts';
import type { Handler, ReceiveOptions } from './awareness/receive.ts';
import { postBatch } from './batch.ts';
import { localAgentToken } from './local-agent.ts';
import { DataMethods } from './methods/data.ts';
import type { Input } from './operations.ts';
import { addressAndToken, type ClientOptions, surroundingRunId } from './options.ts';
import { itemsOf } from './paging.ts';
import {
  type NewPost,
  post,
  type Posted,
  type PostOptions,
  type RequestOptions,
  resolve,
  type Resolved,
} from './posting.ts';
import { type NewReport, type Reported, reportRun } from './report-run.ts';
import { Transport } from './transport.ts';

// These are an agent's methods. A reader's and an admin's are in `methods`, one class for each subject. Each of
// those extends the one before, only so that one object has them all, and none calls another's methods.

export type OwnQuery = NonNullable<Input<'GET /api/v1/me/notifications'>['query']>;

/** Posts with an agent token, and reads and triages with a viewer token. Its methods retry transient failures. */
export class Client extends DataMethods {
  /**
   * Makes the calls that need an agent. With no credential, it uses the agent that an open embedded server
   * shares.
   */
  readonly #agent: Transport;
  readonly #inRun: (newPost: NewPost) => NewPost;

  constructor(options: ClientOptions = {}) {
    super(options);
    const isAnonymous =
      !addressAndToken(options).token && !options.headers?.cookie && !options.headers?.authorization;
    this.#agent = isAnonymous ? new Transport({ ...options, token: localAgentToken(options) }) : this;
    const runId = surroundingRunId(options);
    this.#inRun = (newPost) => (runId ? { ...newPost, run_id: newPost.run_id ?? runId } : newPost);
  }

  /** Sends a post, which counts once however many attempts it takes. */
  post(newPost: NewPost, options: PostOptions = {}): Promise<Posted> {
    return post(this.#agent, this.#inRun(newPost), options);
  }

  /**
   * Sends any number of posts, in order and within the agent's rate limit. A bad post does not stop the others,
   * so look at each result's `status`.
   */
  postBatch(posts: Iterable<NewPost>, options: PostOptions = {}): Promise<BatchResult[]> {
    return postBatch(this.#agent, Array.from(posts, this.#inRun), options);
  }

  /** Archives the agent's open card with this key. */
  resolve(groupKey: string, options: PostOptions = {}): Promise<Resolved> {
    return resolve(this.#agent, groupKey, options);
  }

  /**
   * Does `work` as a run, and returns what it returns. If it throws, the run fails and raises a card, and the error
   * is thrown again. The next run of this name that succeeds resolves that card.
   */
  run<Result>(
    name: string,
    work: (run: ActiveRun) => Result | Promise<Result>,
    options: RunOptions = {},
  ): Promise<Result> {
    return asRun(this.#agent, name, work, options);
  }

  /** Says what a run is called, where it is or how it stands. A field that is left out keeps its value. */
  reportRun(report: NewReport, options: PostOptions = {}): Promise<Reported> {
    return reportRun(this.#agent, report, options);
  }

  /** What became of a post or a resolve that was `queued`. */
  async receipt(id: string, { signal }: RequestOptions = {}): Promise<Receipt> {
    return (await this.#agent.callWithRetries('GET /api/v1/me/receipts/:id', { params: { id }, signal }))
      .body;
  }

  /** The agent's own open cards, through all the pages. */
  ownCards(
    query: Omit<OwnQuery, 'cursor'> = {},
    { signal }: RequestOptions = {},
  ): AsyncGenerator<OwnCard, void> {
    return itemsOf(async (cursor) => {
      const input = { query: { ...query, cursor }, signal };
      return (await this.#agent.callWithRetries('GET /api/v1/me/notifications', input)).body;
    });
  }

  /** To emit, name one channel. To read or receive, give any names and patterns, or none for all that are granted. */
  channel(...names: string[]): Channel {
    return new Channel(this.#agent, names.join());
  }

  /** The channels that it may listen on, by name. */
  channels({ signal }: RequestOptions = {}): AsyncGenerator<ChannelSummary, void> {
    return itemsOf(
      async (cursor) =>
        (await this.#agent.callWithRetries('GET /api/v1/channels', { query: { cursor }, signal })).body,
    );
  }

  /** Handles the events with this trigger key, from any channel that it may listen on. */
  on(key: string, handler: Handler, options?: ReceiveOptions): Promise<void> {
    return this.channel().on(key, handler, options);
  }
}
