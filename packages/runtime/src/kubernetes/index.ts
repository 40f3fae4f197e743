export * from './cluster.ts';
export * from './pod-identity.ts';
