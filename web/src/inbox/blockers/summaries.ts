import type { Blocker, TriageAction } from '@agent-center/contracts';
import { isOwnerAction, type OwnerAction } from '@agent-center/contracts/lifecycle';
import { shallowRef } from 'vue';
import type { Answer } from './fold.ts';

/** Causes go in the URL, and this many stay within the 8 KB that proxies commonly allow. */
export const CAUSES_PER_REQUEST = 100;

interface ActionUnderWay {
  causes: readonly string[];
  action: TriageAction | OwnerAction;
  /** Who is to have them, if the action changes that. */
  owner?: string | null;
}

function answerAfter(answer: Answer, { action, owner = null }: ActionUnderWay): Answer {
  const { summary } = answer;
  if (!summary) return answer;
  if (isOwnerAction(action)) {
    const figures = owner ? { unowned: 0, escalation: null } : { unowned: summary.cards };
    return { ...answer, summary: { ...summary, owner, ...figures } };
  }
  if (action === 'archive' || action === 'snooze') return { summary, isBlocker: false };
  return { ...answer, summary: { ...summary, unread: action === 'read' ? 0 : summary.cards } };
}

/** The server's summaries of the causes on the page, for one fleet or for all. The stream does not carry them. */
export class Summaries {
  readonly error = shallowRef<unknown>();

  readonly #answers = shallowRef(new Map<string, Answer>());
  readonly #underWay = shallowRef<ActionUnderWay[]>([]);
  /** The causes that were asked about after they last changed. */
  readonly #current = new Set<string>();
  #loading: Promise<void> = Promise.resolve();

  constructor(
    readonly fleet: string | undefined,
    private readonly fetch: (causes: string[]) => Promise<Blocker[]>,
  ) {}

  /** The answer as it will be once the actions under way are done. Undefined until the server has given one. */
  answerFor(cause: string): Answer | undefined {
    const answer = this.#answers.value.get(cause);
    if (!answer?.isBlocker) return answer;
    return this.#underWay.value.reduce(
      (shown, underWay) => (underWay.causes.includes(cause) ? answerAfter(shown, underWay) : shown),
      answer,
    );
  }

  /** The summary, if the cause is a blocker now. */
  get(cause: string | null | undefined): Blocker | undefined {
    const answer = cause ? this.answerFor(cause) : undefined;
    return answer?.isBlocker ? answer.summary : undefined;
  }

  isBeingTriaged(cause: string): boolean {
    return this.#underWay.value.some(({ causes }) => causes.includes(cause));
  }

  /** Every blocker is outdated along with these, since a changed card does not say which cause it had before. */
  outdate(causes: Iterable<string> = this.#current): void {
    for (const cause of causes) this.#current.delete(cause);
    for (const [cause, { isBlocker }] of this.#answers.value) if (isBlocker) this.#current.delete(cause);
  }

  /** Forgets the causes that are not wanted and never were blockers, which is most of them. */
  prune(wanted: ReadonlySet<string>): void {
    for (const [cause, { summary }] of this.#answers.value) {
      if (summary || wanted.has(cause)) continue;
      this.#answers.value.delete(cause);
      this.#current.delete(cause);
    }
  }

  /** Asks about those that are new or outdated. Loads take turns, so an older answer never replaces a newer. */
  load(causes: Iterable<string>): Promise<void> {
    return (this.#loading = this.#loading.then(async () => {
      const due = [...new Set(causes)].filter((cause) => !this.#current.has(cause));
      try {
        while (due.length > 0) await this.#ask(due.splice(0, CAUSES_PER_REQUEST));
        this.error.value = undefined;
      } catch (error) {
        this.error.value = error;
      }
    }));
  }

  /** Shows the action's effect at once, and until `work` is over and the summaries have been fetched again. */
  async assuming<Result>(underWay: ActionUnderWay, work: () => Promise<Result>): Promise<Result> {
    this.#underWay.value = [...this.#underWay.value, underWay];
    try {
      return await work();
    } finally {
      this.outdate(underWay.causes);
      await this.load(underWay.causes);
      this.#underWay.value = this.#underWay.value.filter((each) => each !== underWay);
    }
  }

  async #ask(causes: string[]): Promise<void> {
    // They are marked before the request, so that a change during it outdates them again.
    for (const cause of causes) this.#current.add(cause);
    const found = await this.fetch(causes).catch((error: unknown) => {
      this.outdate(causes);
      throw error;
    });
    const answers = new Map(this.#answers.value);
    for (const cause of causes) answers.set(cause, { ...answers.get(cause), isBlocker: false });
    for (const summary of found) answers.set(summary.cause, { summary, isBlocker: true });
    this.#answers.value = answers;
  }
}
