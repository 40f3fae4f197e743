export * from './choose-proxy.ts';
export * from './proxy-agent.ts';
export * from './proxy-error.ts';
