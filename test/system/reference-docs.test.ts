import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { settingFields } from '@agent-center/runtime';
import { expect, test } from 'vitest';
import { declaredRoutes } from '../support/route-calls.ts';
import { ROOT } from '../support/server.ts';

const docs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.md'))
  .map((file) => readFileSync(join(ROOT, 'docs', file), 'utf8'))
  .join('\n');

/** A page may write a parameter as `:id` or `{id}`. */
const withoutParamNames = (text) => text.replace(/\/(:\w+|\{\w+\})/g, '/*');

test('every route is in the docs, as its method and path', () => {
  const mentioned = withoutParamNames(docs).match(/\b[A-Z]+ \/[\w/*.-]*[\w*]/g);
  const operations = declaredRoutes.map(({ operation }) => operation);
  expect(operations.filter((operation) => !mentioned.includes(withoutParamNames(operation)))).toEqual([]);
});

test('every setting is in the docs', () => {
  expect(Object.keys(settingFields).filter((name) => !docs.includes(`\`${name}\``))).toEqual([]);
});
