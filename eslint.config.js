import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import ts from 'typescript-eslint';

const PACKAGES = ['contracts', 'store', 'runtime', 'client'];
const STORAGE = ['bullmq', 'ioredis', 'pg', '@prisma/*', '@agent-center/runtime/queue'];

/** The workspaces that each may import. Only the command composes services. */
const ARROWS = {
  'packages/contracts': [],
  'packages/store': ['contracts'],
  'packages/runtime': ['contracts'],
  'packages/client': ['contracts'],
  'services/ingest': PACKAGES,
  'services/worker': PACKAGES,
  'services/api': PACKAGES,
  'services/mcp-gateway': ['contracts', 'client', 'runtime'],
  web: ['contracts', 'client'],
};

const ALSO_BARRED = {
  'services/mcp-gateway': { group: STORAGE, message: 'The gateway only calls ingest and the API.' },
  'packages/contracts': { group: ['node:*'], message: 'The contracts also run in a browser.' },
  'packages/client': { group: ['node:*'], message: 'The client also runs in a browser.' },
};

const boundaries = Object.entries(ARROWS).map(([folder, allowed]) => ({
  files: [`${folder}/src/**`],
  ignores: ['**/*.test.ts'],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^@agent-center/(?!(${allowed.join('|')})(/|$))`,
            message: `${folder} may import: ${allowed.join(', ') || 'no workspace'}.`,
          },
          { regex: String.raw`^(\.\./)+(.+/)?src/`, message: 'Import another workspace by its name.' },
          ...(ALSO_BARRED[folder] ? [ALSO_BARRED[folder]] : []),
        ],
      },
    ],
  },
}));

export default defineConfig(
  globalIgnores(['dist', '.dev', 'packages/store/generated']),
  js.configs.recommended,
  ts.configs.recommended,
  vue.configs['flat/recommended'],
  vue.configs['no-layout-rules'],
  { ignores: ['web/{src,public}/**'], languageOptions: { globals: globals.node } },
  { files: ['web/{src,public}/**', 'test/browser/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['**/*.vue'],
    languageOptions: { parserOptions: { parser: ts.parser } },
    rules: { 'vue/no-v-html': 'error' },
  },
  {
    files: ['{packages,services}/*/src/**/*.ts'],
    ignores: ['**/*.test.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ['{packages,services}/*/src/**/*.ts', 'web/src/**/*.{ts,vue}'],
    ignores: ['**/*.test.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      eqeqeq: 'error',
    },
  },
  {
    files: ['test/**', 'bench/**', '**/*.test.ts'],
    // Vitest reads a fixture's needs from its destructured argument, even an empty one.
    rules: { '@typescript-eslint/no-explicit-any': 'off', 'no-empty-pattern': 'off' },
  },
  boundaries,
);
