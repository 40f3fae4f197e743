import type {
  AddedRule,
  ApplyRequest,
  ApplyResult,
  ConfigFile,
  DestinationWithSecret,
  Rule,
} from '@agent-center/contracts';
import type { Input } from '../operations.ts';
import { itemsOf } from '../paging.ts';
import type { RequestOptions } from '../posting.ts';
import { withoutTimeLimit } from './arguments.ts';
import { DigestMethods } from './digest.ts';

export type ConfigQuery = NonNullable<Input<'GET /api/v1/config'>['query']>;
export type ApplyOptions = Omit<ApplyRequest, 'config'> & RequestOptions;

/** Changes rules and destinations one by one, or a whole configuration at once. */
export abstract class ConfigMethods extends DigestMethods {
  /** The rules in force, newest first. */
  rules(
    query: { fleet?: string; limit?: number } = {},
    { signal }: RequestOptions = {},
  ): AsyncGenerator<Rule, void> {
    return itemsOf(
      async (cursor) =>
        (await this.callWithRetries('GET /api/v1/rules', { query: { ...query, cursor }, signal })).body,
    );
  }

  /** Changes a rule in place. The open asks that it no longer mutes come back unread. */
  async changeRule(
    id: string,
    change: Input<'PATCH /api/v1/rules/:id'>['body'],
    { signal }: RequestOptions = {},
  ): Promise<AddedRule> {
    const input = { params: { id }, body: change, signal: withoutTimeLimit(signal) };
    return (await this.call('PATCH /api/v1/rules/:id', input)).body;
  }

  /** Changes a destination in place. The reply has a webhook's new signing secret, if one was asked for. */
  async changeDestination(
    id: string,
    change: Input<'PATCH /api/v1/destinations/:id'>['body'],
    { signal }: RequestOptions = {},
  ): Promise<DestinationWithSecret> {
    return (await this.call('PATCH /api/v1/destinations/:id', { params: { id }, body: change, signal })).body;
  }

  /**
   * Makes the server match a configuration, wholly or not at all. Put the value of each secret reference in `secrets`.
   * It has no retries and no time limit, because a second attempt would not report what the first had changed.
   */
  async applyConfig(config: ConfigFile, { signal, ...options }: ApplyOptions = {}): Promise<ApplyResult> {
    const input = { body: { ...options, config }, signal: withoutTimeLimit(signal) };
    return (await this.call('POST /api/v1/config/apply', input)).body;
  }

  /** What you administer, as a configuration with references in place of its secrets. */
  async exportConfig(query: ConfigQuery = {}, { signal }: RequestOptions = {}): Promise<ConfigFile> {
    return (await this.callWithRetries('GET /api/v1/config', { query, signal })).body;
  }
}
