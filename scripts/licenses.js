import { readdirSync, readFileSync } from 'node:fs';
import { inRoot } from './tools.js';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice)/i;
const README_SECTION = /^#+ *licen[cs]e\s+([^]+)/im;

/** The folders of the packages that these source files belong to. */
export function bundledPackages(sources) {
  return [...new Set(sources.flatMap((source) => PACKAGE_FOLDER.exec(source)?.[0] ?? []))].sort();
}

function noticeOf(folder) {
  const read = (file) => readFileSync(inRoot(folder, file), 'utf8').trim();
  const textsOf = (pattern) =>
    readdirSync(inRoot(folder))
      .filter((file) => pattern.test(file))
      .map(read);
  const { name, version, license } = JSON.parse(read('package.json'));
  // A few packages have their licence only at the end of their README.
  const text = textsOf(NOTICE_FILE).join('\n\n') || README_SECTION.exec(textsOf(/^readme/i).join('\n'))?.[1];
  return `## ${name} ${version}\n\n${text ?? license}\n`;
}

/** The licences of the packages in these esbuild outputs, which have to accompany any copy of their code. */
export function licenseNotices(metafiles) {
  const chunks = metafiles.flatMap(({ outputs }) => Object.values(outputs));
  const folders = bundledPackages(chunks.flatMap(({ inputs }) => Object.keys(inputs)));
  return ['# Licences of the bundled packages\n', ...new Set(folders.map(noticeOf))].join('\n');
}
