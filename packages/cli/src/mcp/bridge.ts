import { UserError } from '@agent-center/runtime/user-error';
import { chooseTarget, type TargetOptions } from '../profiles/index.ts';
import { allows, type Filter, flagsOf } from './filter.ts';
import { askGateway, listTools } from './gateway.ts';
import {
  type Answer,
  CODES,
  failure,
  type Id,
  isRequest,
  type ListedTool,
  type Request,
} from './messages.ts';
import { standIn } from './stand-in.ts';
import { ToolWatch } from './tool-watch.ts';

export type BridgeOptions = TargetOptions & Filter;

export interface Host {
  send(message: object): void;
  /** For the host's log. */
  warn(line: string): void;
}

const LIST_CHANGED = 'notifications/tools/list_changed';

/**
 * Passes each request to the gateway and its answer back. It knows no tools, so it never goes out of date.
 * The target is chosen for each request, so that a profile mended meanwhile needs no restart.
 */
export class Bridge {
  readonly #watch: ToolWatch;
  /** From revision 2026-07-28 on, a host is told only of what it listens for. */
  readonly #listeners = new Set<Id>();
  #hadHandshake = false;

  constructor(
    private readonly options: BridgeOptions,
    private readonly host: Host,
  ) {
    this.#watch = new ToolWatch(
      () => this.#allowedTools(),
      () => this.#announceChange(),
    );
  }

  /** The reply to a message, if it takes one. */
  async replyTo(message: unknown): Promise<object | undefined> {
    if (!isRequest(message))
      return { jsonrpc: '2.0', id: null, ...failure(CODES.invalidRequest, 'Send a JSON-RPC request.') };
    const { id, method, params } = message;
    if (id === undefined) {
      // The gateway keeps no session, so no notification concerns it.
      if (method === 'notifications/cancelled') this.#listeners.delete(params?.requestId as Id);
      return undefined;
    }
    if (method === 'subscriptions/listen') return void this.#listen(id, params?.notifications);
    return { jsonrpc: '2.0', id, ...(await this.#answer(message)) };
  }

  async #answer(request: Request): Promise<Answer> {
    switch (request.method) {
      case 'ping':
        return { result: {} };
      case 'initialize':
      case 'server/discover':
        return this.#open(request);
      case 'tools/list':
        return this.#list(request);
      case 'tools/call':
        return this.#explaining(request, async () => (await this.#refusal(request)) ?? this.#ask(request));
      default:
        return this.#explaining(request);
    }
  }

  #ask(request: Request): Promise<Answer> {
    return askGateway(chooseTarget(this.options), request);
  }

  async #explaining(request: Request, answer = () => this.#ask(request)): Promise<Answer> {
    try {
      return await answer();
    } catch (error) {
      const trouble = error instanceof UserError ? error.message : `The bridge failed: ${String(error)}`;
      this.host.warn(trouble);
      return standIn(request, trouble);
    }
  }

  async #open(request: Request): Promise<Answer> {
    this.#hadHandshake ||= request.method === 'initialize';
    const { result, error } = await this.#explaining(request);
    if (error) return { error };
    const capabilities = { ...(result.capabilities as object), tools: { listChanged: true } };
    return { result: { ...result, capabilities } };
  }

  async #list(request: Request): Promise<Answer> {
    const { result, error } = await this.#explaining(request);
    const tools = (result?.tools as ListedTool[] | undefined)?.filter((tool) => allows(this.options, tool));
    this.#watch.shown(tools);
    return error ? { error } : { result: { ...result, tools } };
  }

  async #allowedTools(): Promise<ListedTool[]> {
    return (await listTools(chooseTarget(this.options))).filter((tool) => allows(this.options, tool));
  }

  /** Judged by the gateway's list of now, since a host may call without ever having listed. */
  async #refusal({ params }: Request): Promise<Answer | undefined> {
    const flags = flagsOf(this.options).join(' ');
    if (!flags) return undefined;
    const names = (await this.#allowedTools()).map(({ name }) => name);
    if (names.some((name) => name === params?.name)) return undefined;
    return failure(
      CODES.invalidParams,
      `This bridge runs with ${flags}, and offers no such tool. It offers: ${names.join(', ') || 'none'}.`,
    );
  }

  #listen(id: Id, wanted: unknown): void {
    const forTools = (wanted as { toolsListChanged?: unknown } | undefined)?.toolsListChanged === true;
    if (forTools) this.#listeners.add(id);
    const notifications = forTools ? { toolsListChanged: true } : {};
    this.#tell(id, 'notifications/subscriptions/acknowledged', { notifications });
  }

  #tell(listener: Id, method: string, params: object = {}): void {
    const _meta = { 'io.modelcontextprotocol/subscriptionId': listener };
    this.host.send({ jsonrpc: '2.0', method, params: { ...params, _meta } });
  }

  #announceChange(): void {
    if (this.#hadHandshake) this.host.send({ jsonrpc: '2.0', method: LIST_CHANGED });
    for (const listener of this.#listeners) this.#tell(listener, LIST_CHANGED);
  }
}
