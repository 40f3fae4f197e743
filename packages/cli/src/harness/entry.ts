import { fileURLToPath } from 'node:url';

/** This command's own script. Every part of the bundle lies beside it. */
export const ENTRY = fileURLToPath(new URL('agent-center.js', import.meta.url));
