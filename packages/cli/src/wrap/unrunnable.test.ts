import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { startFailure, whyUnrunnable } from './unrunnable.ts';

const folder = mkdtempSync(join(tmpdir(), 'agent-center-'));
afterAll(() => rmSync(folder, { recursive: true }));

function script(name: string, text: string, mode = 0o755): string {
  writeFileSync(join(folder, name), text, { mode });
  return join(folder, name);
}

test.for([
  [script('crlf', '#!/bin/sh\r\nls\r\n'), 127, 'Windows line endings'],
  [script('env-crlf', '#!/usr/bin/env sh\r\nls\r\n'), 127, 'Windows line endings'],
  [script('moved', '#! /no/python3 -u\n'), 127, 'its interpreter /no/python3 was not found'],
  [script('env', '#!/usr/bin/env no-python\n'), 127, 'its interpreter no-python is not on PATH'],
  [script('text', '#!/etc/passwd\n'), 126, 'its interpreter /etc/passwd is not executable'],
  [script('plain', '#!/bin/sh\n', 0o644), 126, 'chmod +x'],
  [folder, 126, 'it is a directory'],
  [join(folder, 'none'), 127, 'none was not found'],
] as const)('case %# is named', ([path, code, cause]) => {
  expect(whyUnrunnable(path)).toEqual({ code, ending: expect.stringContaining(cause) });
});

test('a script is found on PATH', () => {
  vi.stubEnv('PATH', `/no:${folder}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(whyUnrunnable('crlf')?.ending).toMatch(/^crlf cannot be run: .*CRLF/);
});

test('a sound script is not blamed for an exit code of its own', () => {
  expect(whyUnrunnable(script('sound', '#!/usr/bin/env sh\nexit 127\n'))).toBeUndefined();
  expect(whyUnrunnable(script('bare', 'exit 127\n'))).toBeUndefined();
});

test('a binary that exists and is "not found" lacks its loader', () => {
  const error = Object.assign(new Error(), { code: 'ENOENT' });
  expect(startFailure(script('musl', '\x7fELF'), error).ending).toContain('loader');
});
