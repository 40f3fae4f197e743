export { type EntrySubject, type NewEntry, recordEntries } from './record-entries.ts';
