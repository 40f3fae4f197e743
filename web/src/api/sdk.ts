import { Client } from '@agent-center/client';
import { api } from './client.ts';

/** The whole SDK, for pages that load later. A bundler keeps every method of a class, so the inbox uses `api`. */
export const sdk = new Client({ url: api.url });
