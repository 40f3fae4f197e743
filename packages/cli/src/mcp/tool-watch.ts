import type { ListedTool } from './messages.ts';

const EVERY_MS = 60_000;
const FIRST_RETRY_MS = 500;

/** The gateway keeps no connection to tell of new tools or changed grants, so the bridge looks now and then. */
export class ToolWatch {
  /** As the host last had them. Undefined if it asked and got none. */
  #shown: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly list: () => Promise<ListedTool[]>,
    private readonly onChange: () => void,
  ) {}

  /** Each answer to the host's `tools/list`. */
  shown(tools: ListedTool[] | undefined): void {
    this.#shown = tools && ToolWatch.#digest(tools);
    this.#lookAfter(tools ? EVERY_MS : FIRST_RETRY_MS);
  }

  /** Of what every revision lists alike. */
  static #digest(tools: ListedTool[]): string {
    return JSON.stringify(tools.map(({ name, inputSchema }) => [name, inputSchema]));
  }

  #lookAfter(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#look(ms), ms).unref();
  }

  async #look(waitedMs: number): Promise<void> {
    const tools = await this.list().catch(() => undefined);
    // Through an outage the host keeps the tools that it has, and their calls explain it.
    if (!tools) return this.#lookAfter(Math.min(EVERY_MS, waitedMs * 1.5));
    if (ToolWatch.#digest(tools) !== this.#shown) this.onChange();
    this.shown(tools);
  }
}
