import { readFileSync } from 'node:fs';
import { inRoot, ROOT } from './tools.js';

const { dependencies } = JSON.parse(readFileSync(inRoot('package.json'), 'utf8'));

/**
 * The packages that a server loads whenever it starts. Node takes longer to find and read their thousand files than
 * to run them. They stay among the dependencies, where `npm audit` and image scanners look for them.
 *
 * Do not add a package that reads files beside its own code, or a CommonJS package that is loaded with `import()`,
 * which would lose its named exports. Commander stays out, because the upgrade test patches it to list the commands.
 */
const BUNDLED = [
  '@internationalized/date',
  '@modelcontextprotocol/server',
  '@prisma/adapter-pg',
  '@prisma/client',
  'bullmq',
  'cookie',
  'csv-stringify',
  'express',
  'express-static-gzip',
  'helmet',
  'ioredis',
  'lru-cache',
  'marked',
  'passport',
  'passport-custom',
  'pg',
  'pino',
  'prom-client',
  'zod',
  'zod-openapi',
];

/** Bundled CommonJS packages call `require` for Node's own modules, and an ES module has none. */
const DEFINE_REQUIRE =
  "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);";

/** BullMQ uses this native addon if it is installed. */
const OPTIONAL_ADDON = 'msgpackr-extract';

/** Bundles the workspaces into one package, in chunks that each command loads as it needs them. */
export const bundleOptions = {
  absWorkingDir: ROOT,
  entryPoints: { 'agent-center': 'packages/cli/src/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: [...Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)), OPTIONAL_ADDON],
  banner: { js: DEFINE_REQUIRE },
  // Node keeps the source in memory, at twice the size if one comment is not Latin-1. Names stay for stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  loader: { '.md': 'text' },
  logLevel: 'warning',
};

/** `agent-center/client` is one file that imports nothing, so that it also runs in a browser. */
export const sdkOptions = {
  absWorkingDir: ROOT,
  entryPoints: { client: 'packages/client/src/index.ts', pino: 'packages/client/src/pino.ts' },
  external: ['pino-abstract-transport', 'node:module'],
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'neutral',
  target: 'es2022',
  logLevel: 'warning',
};
