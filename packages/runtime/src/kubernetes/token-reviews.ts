import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { batcher } from '../async/batcher.ts';
import { unauthenticated, unavailable } from '../http/problem.ts';
import { screen } from './claims.ts';
import { WasteBudget } from './waste-budget.ts';

const MAX_TOKENS = 10_000;
/** How long a verdict stands, and so how long the token of a deleted pod can go on working. */
const VERDICT_MS = 30_000;
/** While the API server is away, a token that it accepted this lately still works. */
const GRACE_MS = 300_000;
const RETRY_MS = 5000;

const AT_ONCE = 8;
const MAX_WAITING = 1000;
const MAX_WAIT_MS = 3000;

export const REVIEW_RESULTS = ['accepted', 'refused', 'throttled', 'failed'] as const;
type ReviewResult = (typeof REVIEW_RESULTS)[number];

/** Asks the API server whose token this is. */
export type Review = (token: string) => Promise<string | undefined>;

export interface TokenReviewOptions {
  audience: string;
  review: Review;
  onResult: (result: ReviewResult) => void;
  onError: (error: unknown) => void;
}

interface Accepted {
  user: string;
  reviewAt: number;
  voidAt: number;
}

interface Question {
  token: string;
  /** Of the caller, unless the token is known to be real. */
  address?: string;
  askedAt: number;
}

type Verdict = { result: 'accepted'; user: string } | { result: Exclude<ReviewResult, 'accepted'> };

/** Stands between callers and the API server, so that no number of tokens, good or bad, can flood it. */
export class TokenReviews {
  // Apart, so that garbage cannot push out what is good.
  readonly #accepted = new LRUCache<string, Accepted>({ max: MAX_TOKENS });
  readonly #refusedUntil = new LRUCache<string, number>({ max: MAX_TOKENS });
  readonly #waiting = new Map<string, Promise<string>>();
  readonly #budget = new WasteBudget();

  readonly #inTurn = batcher(
    (questions: Question[]) => Promise.all(questions.map((question) => this.#ask(question))),
    { weigh: () => 1, max: AT_ONCE },
  );

  constructor(private readonly options: TokenReviewOptions) {}

  /** A token is refused only on the API server's word: a sender gives up on a 401, and retries a 503. */
  async userOf(token: string, address: string): Promise<string> {
    const key = hash('sha256', token);
    const now = Date.now();
    const known = this.#accepted.get(key);
    if (known && now < known.reviewAt) return known.user;
    if (now < (this.#refusedUntil.get(key) ?? 0)) throw refusal();

    const waiting =
      this.#waiting.get(key) ?? this.#renew(key, token, address).finally(() => this.#waiting.delete(key));
    this.#waiting.set(key, waiting);
    return waiting;
  }

  async #renew(key: string, token: string, address: string): Promise<string> {
    const expiresAt = screen(token, this.options.audience, Date.now());
    const known = this.#accepted.get(key);
    const question = { token, address: known ? undefined : address, askedAt: Date.now() };
    const admitted = known ?? (this.#waiting.size < MAX_WAITING && this.#budget.affords(address));
    const verdict: Verdict = admitted ? await this.#inTurn(question) : { result: 'throttled' };
    this.options.onResult(verdict.result);

    const now = Date.now();
    if (verdict.result === 'accepted') {
      const voidAt = Math.min(now + GRACE_MS, expiresAt);
      this.#accepted.set(key, { user: verdict.user, voidAt, reviewAt: Math.min(now + VERDICT_MS, voidAt) });
      return verdict.user;
    }
    if (verdict.result === 'refused') {
      this.#accepted.delete(key);
      this.#refusedUntil.set(key, now + VERDICT_MS);
      throw refusal();
    }
    if (!known || now >= known.voidAt)
      throw unavailable('That token cannot be checked with Kubernetes now. Retry shortly.');
    known.reviewAt = Math.min(now + RETRY_MS, known.voidAt);
    return known.user;
  }

  async #ask({ token, address, askedAt }: Question): Promise<Verdict> {
    if (Date.now() - askedAt > MAX_WAIT_MS || (address !== undefined && !this.#budget.affords(address)))
      return { result: 'throttled' };
    let result: Verdict['result'] = 'refused';
    try {
      const user = await this.options.review(token);
      if (user) return { result: 'accepted', user };
    } catch (error) {
      this.options.onError(error);
      result = 'failed';
    }
    if (address !== undefined) this.#budget.spend(address);
    return { result };
  }
}

function refusal(): Error {
  return unauthenticated(
    'Kubernetes does not know that token. Its pod or ServiceAccount may be gone, or be in another cluster.',
  );
}
