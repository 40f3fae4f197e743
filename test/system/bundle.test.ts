import { isBuiltin } from 'node:module';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { bundleOptions, sdkOptions } from '../../scripts/bundle.js';
import { bundledPackages, licenseNotices } from '../../scripts/licenses.js';

/** Where a command that runs a server, or opens its database, begins. */
const SERVER_ENTRIES = /^packages\/server\//;
const SERVER_CODE = /^(services|packages\/(server|store|runtime))\//;
/** These small modules of the server's workspaces are shared with the client tools. */
const SHARED =
  /\/(user-error|installation|local-url|proxy\/[\w-]+|serve\/options|awareness\/surface\/[\w-]+)\.ts$/;

const outputsOf = async (options) =>
  (await build({ ...options, write: false, metafile: true })).metafile.outputs;
const outputs = await outputsOf(bundleOptions);
const nameOf = (folder) => folder.split('node_modules/').at(-1);
const startingAt = (source) => Object.keys(outputs).filter((chunk) => source.test(outputs[chunk].entryPoint));

/** The sources and the packages that load with these chunks, if the lazy imports that `follows` allows are made. */
function loadedWith(chunks, follows) {
  const [reached, packages] = [new Set(chunks), new Set()];
  for (const chunk of reached) {
    for (const { path, kind, external } of outputs[chunk].imports) {
      if (kind === 'dynamic-import' && !follows(outputs[path]?.entryPoint)) continue;
      if (!external) reached.add(path);
      else if (!isBuiltin(path)) packages.add(path);
    }
  }
  const sources = [...reached].flatMap((chunk) => Object.keys(outputs[chunk].inputs));
  return { sources, packages: [...packages, ...bundledPackages(sources).map(nameOf)] };
}

const PARSERS = ['commander', 'eventsource-parser'];
const main = startingAt(/main\.ts$/);

test('every command starts with no package but the parsers of its arguments and of event streams', () => {
  expect(loadedWith(main, () => false).packages).toEqual(PARSERS);
});

test('the commands for scripts and menus load no other package later', () => {
  // The bridge loads the MCP library, but a host starts it only once for a whole session.
  const later = startingAt(
    /^packages\/cli\/src\/(posting|reading|awareness|wrap|menubar|mcp|profiles)\/(?!bridge)/,
  );
  expect(later.length).toBeGreaterThan(3);
  expect(loadedWith([...main, ...later], () => false).packages).toEqual(PARSERS);
});

test("no client command can load the server's code", () => {
  const serverCodeIn = ({ sources }) =>
    sources.filter((source) => SERVER_CODE.test(source) && !SHARED.test(source));
  expect(serverCodeIn(loadedWith(main, () => true))).not.toEqual([]);
  expect(serverCodeIn(loadedWith(main, (entry) => !SERVER_ENTRIES.test(entry)))).toEqual([]);
});

test('the SDK is one file that imports nothing', async () => {
  expect((await outputsOf(sdkOptions))['dist/client.js'].imports).toEqual([]);
});

test('the bundle holds one copy of each package whose objects pass between libraries', () => {
  const { packages } = loadedWith(main, () => true);
  for (const name of ['zod', 'pg', 'ioredis'])
    expect(packages.filter((other) => other === name)).toEqual([name]);
});

test('the licence of each bundled package ships with it', () => {
  const notices = licenseNotices([{ outputs }]);
  expect(notices).toMatch(/^## express \S+\n\n\(The MIT License\)\s+Copyright/m);
  // Only Express depends on this one.
  expect(notices).toMatch(/^## body-parser /m);
});
