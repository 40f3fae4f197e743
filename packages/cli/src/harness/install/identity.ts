import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { type Client, ProblemError, UnreachableError } from '@agent-center/client';
import { CLIENTS, type HarnessId, isHarnessId } from '@agent-center/contracts/clients';
import { absolutePath, setting } from '../../common/environment.ts';
import { asOperator } from '../../manage/connect.ts';
import {
  chooseTarget,
  connect,
  findProfile,
  missingToken,
  readProfiles,
  saveProfile,
  type Target,
  type TargetOptions,
  withAdvice,
} from '../../profiles/index.ts';
import { namedProfile } from '../../profiles/target.ts';

/** The profile that a harness's files will name. */
export interface Identity {
  profile: string;
  url: string;
  /** What `ensureToken` would do, in words for a dry run. */
  plan: string;
  /** Makes sure that the profile holds an agent's token, and says whose. */
  ensureToken: () => Promise<{ url: string; outcome: string }>;
}

/** Says whose token it is. A refused token stops the installation, but a server that is down does not. */
async function verifyToken(target: Target): Promise<string> {
  try {
    const client = connect(target, 'agent', { timeoutMs: 5000 });
    const { body } = await client.call('GET /api/v1/ingest/me');
    return `It posts to ${target.url} as "${body.name}"`;
  } catch (error) {
    const isUnreachable =
      error instanceof UnreachableError || (error instanceof ProblemError && error.status >= 500);
    if (!isUnreachable) throw withAdvice(error, target, 'agent');
    return `${target.url} does not answer, so the token was not checked. It will post there`;
  }
}

function existingIdentity(target: Target, profile: string, save?: () => void): Identity {
  return {
    profile,
    url: target.url,
    plan: save
      ? `The token in ${target.agent?.source} would be kept in the profile "${profile}".`
      : `It would post to ${target.url} with the profile "${profile}".`,
    async ensureToken() {
      const who = await verifyToken(target);
      save?.();
      return { url: target.url, outcome: `${who}, with the profile "${profile}".` };
    },
  };
}

async function addAgent(client: Client, name: string): Promise<{ name: string; token: string }> {
  const add = (each: string): Promise<{ body: { name: string; token: string } }> =>
    client.call('POST /api/v1/agents', { body: { name: each } });
  const { body } = await add(name).catch((error: unknown) => {
    if (!(error instanceof ProblemError) || error.status !== 409) throw error;
    return add(`${name} ${randomBytes(2).toString('hex')}`);
  });
  return body;
}

function newAgentIdentity(harness: HarnessId, url: string, options: TargetOptions): Identity {
  const wanted = `${CLIENTS[harness].name} on ${hostname().split('.')[0]}`;
  // On this machine's open server, commands work with no token. A default profile would end that, and have them
  // post in the harness's name and with its few grants.
  const mayBeDefault = Boolean(options.url ?? setting('AGENT_CENTER_URL') ?? setting('ADMIN_PASSWORD'));
  return {
    profile: harness,
    url,
    plan: `The agent "${wanted}" would be added to ${url}, and its token kept in the profile "${harness}".`,
    ensureToken: () =>
      asOperator(options, async (client) => {
        const { name, token } = await addAgent(client, wanted);
        saveProfile(harness, { url: client.url, agent_token: token }, { mayBeDefault });
        const outcome = `Added the agent "${name}" to ${client.url}. Its token is in the profile "${harness}".`;
        return { url: client.url, outcome };
      }),
  };
}

/**
 * Chooses who the harness posts as: a named profile, else a token in the environment, else the harness's own
 * profile, else the default profile, else a new agent. The token always ends up in a profile, because a harness
 * does not pass the environment on.
 */
export function identityFor(harness: HarnessId, options: TargetOptions): Identity {
  const target = chooseTarget(options);
  const { url, profile, agent } = target;
  if (profile && namedProfile(options)) {
    if (!agent) throw missingToken(target, 'agent');
    return existingIdentity(target, profile);
  }
  if (agent && !profile) {
    const file = absolutePath(options.tokenFile ?? setting('AGENT_CENTER_TOKEN_FILE') ?? '');
    const [agent_token, token_file] = typeof agent.token === 'string' ? [agent.token] : [undefined, file];
    return existingIdentity(target, harness, () => saveProfile(harness, { url, agent_token, token_file }));
  }

  const own = findProfile(readProfiles(), harness) && chooseTarget({ profile: harness });
  const isAddressGiven = options.url ?? setting('AGENT_CENTER_URL');
  if (own?.agent && (!isAddressGiven || own.url === url)) return existingIdentity(own, harness);
  // The first profile becomes the default, and one harness should not post in another's name.
  if (agent && profile && !isHarnessId(profile)) return existingIdentity(target, profile);
  return newAgentIdentity(harness, url, options);
}
