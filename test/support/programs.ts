import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';

const conda = (name: string) => `micromamba install -c conda-forge ${name}`;
const python = (path: string) => ({
  names: [`/opt/agent-center-python/${path}`],
  install: '.ci/install-programs python',
});

const PROGRAMS = {
  // The one from .ci/install-programs comes before an older one that the machine may have.
  postgres: {
    names: ['/opt/agent-center-tests/bin/postgres', 'postgres'],
    install: `apt-get install postgresql, or ${conda('postgresql')}`,
  },
  'redis-server': {
    names: ['redis-server', 'valkey-server'],
    install: 'apt-get install redis-server, or brew install redis',
  },
  'redis-cli': { names: ['redis-cli', 'valkey-cli'], install: 'apt-get install redis-tools' },
  // The headless shell is the same engine without the browser's own windows, so it takes less CPU time.
  chromium: {
    names: ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'],
    install: 'apt-get install chromium-headless-shell',
  },
  firefox: { names: ['firefox-esr', 'firefox'], install: 'apt-get install firefox-esr' },
  pgbouncer: { names: ['pgbouncer'], install: 'apt-get install pgbouncer' },
  nginx: { names: ['nginx'], install: 'apt-get install nginx-light' },
  caddy: { names: ['caddy'], install: 'apt-get install caddy' },
  promtool: { names: ['promtool'], install: 'apt-get install prometheus' },
  alertmanager: {
    names: ['prometheus-alertmanager', 'alertmanager'],
    install: 'apt-get install prometheus-alertmanager',
  },
  openssl: { names: ['openssl'], install: 'apt-get install openssl' },
  etcd: { names: ['etcd'], install: conda('etcd') },
  'kube-apiserver': { names: ['kube-apiserver'], install: conda('kubernetes-server') },
  'kube-controller-manager': { names: ['kube-controller-manager'], install: conda('kubernetes-server') },
  kubectl: { names: ['kubectl'], install: conda('kubernetes-client') },
  helm: { names: ['helm'], install: conda('kubernetes-helm') },
  'docker-compose': { names: ['docker-compose'], install: conda('docker-compose') },
  wrk: { names: ['wrk'], install: 'apt-get install wrk' },
  ntfy: { names: ['ntfy'], install: conda('ntfy') },
  mailpit: { names: ['mailpit'], install: conda('mailpit') },
  // Python 3.12, with LangGraph and OpenTelemetry's SDK and exporter.
  python: python('langgraph/bin/python'),
  // Python 3.10, with the OpenAI Agents SDK and what builds a wheel.
  'python-openai-agents': python('openai-agents/bin/python'),
  ruff: python('langgraph/bin/ruff'),
  mypy: python('langgraph/bin/mypy'),
};

export type Program = keyof typeof PROGRAMS;

/** Debian keeps each version of Postgres in a folder that is not on PATH. The newest comes first. */
function debianPostgresFolders(): string[] {
  const root = '/usr/lib/postgresql';
  const versions = existsSync(root) ? readdirSync(root) : [];
  return versions.sort((a, b) => Number(b) - Number(a)).map((version) => join(root, version, 'bin'));
}

export function findProgram(program: Program): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', ...debianPostgresFolders()];
  return PROGRAMS[program].names
    .flatMap((name) => folders.map((folder) => resolve(folder, name)))
    .find((path) => existsSync(path));
}

export function pathOf(program: Program): string {
  const path = findProgram(program);
  if (!path) throw new Error(`${program} is not on PATH. Install it: ${PROGRAMS[program].install}`);
  return path;
}

/** A program from the server's own folder, because `pg_dump` refuses a server that is newer than itself. */
export function postgresProgram(name: 'initdb' | 'pg_dump' | 'pg_restore' | 'pg_isready' | 'psql'): string {
  return join(dirname(realpathSync(pathOf('postgres'))), name);
}

/** For `describe.skipIf`. It says what to install, and with CI=true a missing program is a failure. */
export function lacks(...programs: Program[]): boolean {
  const missing = programs.filter((program) => !findProgram(program));
  for (const program of missing) {
    if (process.env.CI === 'true') pathOf(program);
    process.stderr.write(`Skipping tests that need ${program}. To run them: ${PROGRAMS[program].install}\n`);
  }
  return missing.length > 0;
}
