const FOR_EACH_ADDRESS = 10;
const IN_ALL = 50;

/** The reviews in a second that may come to nothing. Those that succeed are free, so a rollout is not held up. */
export class WasteBudget {
  readonly #spentBy = new Map<string, number>();
  #spent = 0;
  #second = 0;

  affords(address: string): boolean {
    this.#renew();
    return this.#spent < IN_ALL && (this.#spentBy.get(address) ?? 0) < FOR_EACH_ADDRESS;
  }

  spend(address: string): void {
    this.#renew();
    this.#spent += 1;
    this.#spentBy.set(address, (this.#spentBy.get(address) ?? 0) + 1);
  }

  #renew(): void {
    const second = Math.floor(Date.now() / 1000);
    if (second === this.#second) return;
    this.#second = second;
    this.#spent = 0;
    this.#spentBy.clear();
  }
}
