import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const unique = (prefix: string) => `${prefix}-${randomBytes(4).toString('hex')}`;

export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'agent-center-test-'));

export const removeFolder = (path: string) => rmSync(path, { recursive: true, force: true, maxRetries: 5 });
