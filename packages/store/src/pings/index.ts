export * from './destinations.ts';
export * from './notices.ts';
export * from './pings.ts';
export * from './vapid-keys.ts';
