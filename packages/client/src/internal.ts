// What the command and the dashboard share with the SDK, and the SDK does not export.
export * from './awareness/event-buffer.ts';
export * from './awareness/log-text.ts';
export * from './awareness/redact.ts';
export * from './local-agent.ts';
export { withoutTimeLimit } from './methods/arguments.ts';
export { markSeen } from './seen.ts';
export { follow } from './stream.ts';
export { Transport } from './transport.ts';
