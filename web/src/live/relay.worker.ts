import { relayTo } from './relay.ts';

self.addEventListener('connect', (event) => (event as MessageEvent).ports.forEach(relayTo));
