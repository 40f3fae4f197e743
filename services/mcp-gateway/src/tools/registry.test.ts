import { MAX_MCP_TEXT_CHARS } from '@agent-center/contracts/guide';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { textTool } from './tool.ts';
import { toServedTool, toolsOf } from './registry.ts';

const echo = toServedTool(
  textTool({
    name: 'echo',
    domain: 'awareness',
    title: 'Echo',
    description: 'Says it again',
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    input: { words: z.string() },
    run: async ({ words }) => words,
  }),
);

test('a text tool promises no structure, and returns its text untouched', async () => {
  expect(echo.listing).toMatchObject({
    outputSchema: undefined,
    _meta: { 'agent-center/domain': 'awareness' },
  });
  expect(await echo.call({ words: '<a/>', loud: true }, undefined)).toEqual({
    isError: false,
    content: [
      { type: 'text', text: '<a/>' },
      { type: 'text', text: 'The field "loud" was ignored.' },
    ],
  });
});

test('every description fits in what a host keeps of it', () => {
  const tools = toolsOf({ grants: { listen: ['*'] } });

  expect(tools).toHaveLength(8);
  for (const { listing } of tools)
    expect(Buffer.byteLength(listing.description), listing.name).toBeLessThanOrEqual(MAX_MCP_TEXT_CHARS);
});
