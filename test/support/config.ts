import { randomBytes } from 'node:crypto';
import type { Caller } from './actors.ts';

export const randomToken = (prefix = 'an_') => prefix + randomBytes(32).toString('hex');

export const sendConfig = (caller: Caller, config: object, options: object = {}) =>
  caller.post('/config/apply', { config, ...options });

/** Applies a configuration that must be accepted, and returns the result. */
export async function applyConfig(caller: Caller, config: object, options: object = {}) {
  const { status, body, text } = await sendConfig(caller, config, options);
  // Other tests of a shared server change its rules too.
  if (status === 409 && body.detail.endsWith('Apply again.')) return applyConfig(caller, config, options);
  if (status !== 200) throw new Error(`An apply got ${status}: ${text}`);
  return body;
}

export const exportConfig = async (caller: Caller, query: object = {}) =>
  (await caller.get('/config', query).expect(200)).body;

/** Each change in short, such as "change agent reviewer: name fleet". */
export const summaryOf = ({ changes }): string[] =>
  changes.map(({ action, kind, name, fields }) => {
    const named = `${action} ${kind} ${name}`;
    return action === 'add' || fields.length === 0
      ? named
      : `${named}: ${fields.map(({ field }) => field).join(' ')}`;
  });

/** A platform's configuration with its secrets. Every fleet has the same names, and sends to `url`. */
export function largeConfig(fleetCount: number, agentsPerFleet: number, url: string) {
  const secrets: Record<string, string> = {};
  let count = 0;
  function secret(value: string) {
    const env = `SECRET_${(count += 1)}`;
    secrets[`env:${env}`] = value;
    return { env };
  }
  const fleets = Array.from({ length: fleetCount }, (_, index) => `team-${index}`);
  const config = {
    source: 'platform',
    fleets: fleets.map((name) => ({
      name,
      description: `Ask ${name}`,
      rate_limit_per_minute: 6000,
      retention_days: 30,
    })),
    agents: fleets.flatMap((fleet) =>
      Array.from({ length: agentsPerFleet }, (_, index) => ({
        name: `Worker ${index}`,
        fleet,
        token: secret(randomToken()),
        ...(index % 5 === 0 && { expect_again_in: '25h', listen: [`${fleet}.*`] }),
      })),
    ),
    viewers: fleets.map((fleet) => ({
      label: `${fleet} lead`,
      roles: { [fleet]: 'fleet_admin' },
      token: secret(randomToken('anv_')),
    })),
    rules: fleets.map((fleet) => ({ name: 'Quiet', match: { fleet, agent: 'Worker 0' }, action: 'mute' })),
    destinations: fleets.map((fleet) => ({
      name: 'On call',
      kind: 'slack',
      url: secret(`${url}/${fleet}`),
      match: { fleet },
    })),
    escalations: fleets.map((fleet) => ({
      name: 'Nights',
      match: { fleet },
      steps: [
        { after: '15m', destination: 'On call' },
        { after: '1h', person: `${fleet} lead` },
      ],
    })),
    channel_escalations: fleets.map((fleet) => ({ channel: `${fleet}.prod`, severity: 'crit', fleet })),
  };
  return { config, secrets };
}
