// A card's life: what each event does to it. Every function here takes a card and returns the next one,
// with no I/O and with the time as an argument. The worker, the API and the dashboard all call these.
//
//   An agent posts          fired, then Rulebook.afterFire
//   An agent resolves       resolved
//   A person acts           triaged, or undone
//   An ask changes hands    ownerChanged, or withOwner if it joins a blocker that has an owner
//   A rule is added, ends   afterRuleAdded, afterMuteEnded
//   A deadline comes due    afterDeadline
//   An agent is revoked     deadlinePaused, and deadlineResumed once it has a token again
//   An agent is moved       afterAgentMoved
//   A snooze ends           afterSnoozeEnded
//   A step comes due        afterStepSent
//
// A run's life is here too.
//
//   It posts, or reports    afterRunPosted, afterRunReported
//   Its ask ends, returns   afterRunAskChanged
//   It may have gone quiet  afterRunChecked

export * from './alarm.ts';
export * from './archive.ts';
export * from './deadline.ts';
export * from './escalation.ts';
export * from './fire.ts';
export * from './move.ts';
export * from './owner.ts';
export * from './rulebook.ts';
export * from './rules.ts';
export * from './run-state.ts';
export * from './run.ts';
export * from './snooze.ts';
export * from './time.ts';
export * from './triage.ts';
export * from './uptime.ts';
