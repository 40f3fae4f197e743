import { once } from 'node:events';
import { chmodSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { build as bundle } from 'esbuild';
import { build as buildWeb } from 'vite';
import { bundleOptions, sdkOptions } from './bundle.js';
import { licenseNotices } from './licenses.js';
import { generatePrismaClient, inRoot } from './tools.js';

rmSync(inRoot('dist'), { recursive: true, force: true });
// Generate the SDK's type declarations on another thread, in parallel with the rest.
const types = once(new Worker(inRoot('scripts/types.js')), 'exit');
generatePrismaClient();
const bundles = await Promise.all(
  [bundleOptions, sdkOptions].map((options) => bundle({ ...options, metafile: true })),
);
writeFileSync(inRoot('dist/licenses.md'), licenseNotices(bundles.map(({ metafile }) => metafile)));
chmodSync(inRoot('dist/agent-center.js'), 0o755);
await buildWeb({ root: inRoot('web'), logLevel: 'warn' });

// Copy Swagger UI into the build, so that the API reference needs no CDN.
for (const file of ['swagger-ui-bundle.js', 'swagger-ui.css', 'LICENSE', 'NOTICE']) {
  cpSync(inRoot('node_modules/swagger-ui-dist', file), inRoot('dist/web/reference', file));
}
cpSync(inRoot('node_modules/@fontsource-variable/inter/LICENSE'), inRoot('dist/web/inter-license.txt'));
await types;
