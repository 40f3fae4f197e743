import type { Card, Counts, RunCounts, StateCounts } from '@agent-center/contracts';

export type StreamStatus = 'connecting' | 'live' | 'lost' | 'signed-out';

/** The stream's current state, which is all that a tab needs when it joins. */
export interface StreamState {
  status: StreamStatus;
  /** Every change up to this version of the feed has been passed on. */
  version: number;
  /** How many times the server has not known the stream's last id, as happens after a restore of its database. */
  restores: number;
  counts?: Counts;
  states?: StateCounts;
  runs?: RunCounts;
}

export interface FeedUpdate extends StreamState {
  /** The latest state of each card that changed since the update before. */
  cards: Card[];
  /** True if changes were missed, so that the tab must fetch its cards again. */
  reset: boolean;
  /** True if a signal changed in any channel. */
  signalsChanged?: boolean;
  /** True if a run may have changed. */
  runsChanged?: boolean;
  /** Set if a timeline got an entry that changed no card. It has the causes of the blockers with new notes. */
  timelines?: { noted: string[] };
}

/** What a tab tells the relay. */
export type RelayCommand = { type: 'join'; url: string } | { type: 'retry' } | { type: 'leave' };
