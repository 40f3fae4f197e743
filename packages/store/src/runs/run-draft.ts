import type { AgentIdentity, RunState, StoredRun } from '@agent-center/contracts';
import { blankRun } from '@agent-center/contracts/lifecycle';

export type NewStep = { at: string } & (
  | { kind: 'post' | 'ask_ended'; card_id: string; occurrence: number }
  | { kind: 'state'; state: RunState; detail: string | null }
);

/** A run as a transaction loaded it, and as it leaves it. A new run has no `before`. */
export interface RunChange {
  before?: StoredRun;
  after: StoredRun;
}

const keyOf = (agentId: string, runId: string): string => `${agentId} ${runId}`;

/** The runs that one transaction has loaded, as its changes leave them. It does no I/O. */
export class RunDraft {
  /** The fleets whose readers must look again. Code that writes runs with SQL of its own adds to it. */
  readonly changedFleets = new Set<string>();
  readonly steps: { run: string; number: number; step: NewStep }[] = [];
  readonly #runs = new Map<string, RunChange>();
  readonly #ids = new Map<string, string>();
  #started = 0;

  get changes(): RunChange[] {
    return [...this.#runs.values()].filter(({ before, after }) => before !== after);
  }

  load(runs: readonly StoredRun[]): void {
    for (const run of runs) if (!this.#runs.has(run.id)) this.#hold({ before: run, after: run });
  }

  get(id: string): StoredRun {
    const held = this.#runs.get(id);
    if (!held) throw new Error(`The run ${id} was not loaded`);
    return held.after;
  }

  idOf(agentId: string, runId: string): string | undefined {
    return this.#ids.get(keyOf(agentId, runId));
  }

  /**
   * The id of the agent's run, which is started if there is none. A new run takes its id from the reserved versions,
   * as a card does, so a change must reserve one for each run that it may start.
   */
  findOrStart(agent: AgentIdentity, runId: string, at: string, reserved: { after: number }): string {
    const id = this.idOf(agent.id, runId);
    if (id === undefined) {
      const after = blankRun(String(reserved.after + ++this.#started), agent, runId, at);
      this.#hold({ after });
      return after.id;
    }
    // What a moved agent says is never for its old fleet.
    const run = this.get(id);
    if (run.fleet !== agent.fleet) this.put({ ...run, fleet: agent.fleet });
    return id;
  }

  /** Records a run's next state, which must be a new object, and the steps that it gains. */
  put(run: StoredRun, ...steps: NewStep[]): void {
    const held = this.#runs.get(run.id) as RunChange;
    for (const step of steps) this.steps.push({ run: run.id, number: ++run.steps, step });
    this.changedFleets.add(held.after.fleet).add(run.fleet);
    held.after = run;
  }

  #hold(held: RunChange): void {
    const { id, agent_id, run_id } = held.after;
    this.#runs.set(id, held);
    this.#ids.set(keyOf(agent_id, run_id), id);
  }
}

export function stateStep({ state, state_since, detail }: StoredRun): NewStep {
  return { kind: 'state', at: state_since, state, detail };
}
