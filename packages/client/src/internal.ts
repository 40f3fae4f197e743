// What the command shares with the SDK, and the SDK does not export.
export * from './awareness/event-buffer.ts';
export * from './awareness/log-text.ts';
export * from './awareness/redact.ts';
export * from './local-agent.ts';
export * from './pasted.ts';
export * from './run-reporter.ts';
