export * from './destination.ts';
export * from './device.ts';
export * from './ping.ts';
export * from './reason.ts';
