export { readBlockerTimeline } from './blocker-timeline.ts';
export { readCardTimeline } from './card-timeline.ts';
export type { TimelineOrder, TimelinePage } from './entry-rows.ts';
export * from './new-entries.ts';
export * from './notes.ts';
export { type EntrySubject, type NewEntry, recordEntries } from './record-entries.ts';
