import { isLoopback, type Settings, UserError } from '@agent-center/runtime';
import type { ServiceName } from './command.ts';

const NEEDS: Record<ServiceName, (keyof Settings)[]> = {
  ingest: ['DATABASE_URL', 'REDIS_URL'],
  worker: ['DATABASE_URL', 'REDIS_URL'],
  api: ['DATABASE_URL', 'REDIS_URL'],
  'mcp-gateway': ['INGEST_URL', 'API_URL'],
};

/** Refuses settings that cannot work, or are unsafe, before anything starts. */
export function preflight(settings: Settings, service: ServiceName | undefined): void {
  const missing = service ? NEEDS[service].filter((name) => !settings[name]) : [];
  if (missing.length > 0)
    throw new UserError(`Set ${missing.join(' and ')} to run ${service} alone, or leave out --service.`);

  const { HOST, ADMIN_PASSWORD, ALLOW_INSECURE_BIND } = settings;
  if ((service ?? 'api') === 'api' && !ADMIN_PASSWORD && !ALLOW_INSECURE_BIND && !isLoopback(HOST)) {
    throw new UserError(
      `On ${HOST} anyone could read and manage the feed. Set ADMIN_PASSWORD, or ALLOW_INSECURE_BIND=1 if that is what you want.`,
    );
  }
}
