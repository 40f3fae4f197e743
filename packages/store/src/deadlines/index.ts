export * from './deadlines.ts';
export * from './revocation.ts';
export * from './uptime-spans.ts';
