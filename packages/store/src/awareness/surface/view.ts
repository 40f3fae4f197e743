import type { EventSignal, Instruction, Learning, StateSignal, Task } from '@agent-center/contracts';

/** The latest of an event's repeats, and how many there were. */
export type FoldedEvent = EventSignal & { count: number };

/** Candidates for a surface, and how many there are in all. Each channel's best are always among them. */
export interface Section<Item> {
  items: Item[];
  total: number;
}

/** All that the renderer needs. */
export interface SurfaceView {
  channels: string[];
  events: Section<FoldedEvent>;
  states: Section<StateSignal>;
  tasks: Section<Task>;
  /** Every unfinished task, news or not. */
  taskCounts: { open: number; claimed: number; blocked: number };
  guidance: (Instruction | Learning)[];
}
