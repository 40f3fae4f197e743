import { callbackify } from 'node:util';
import type { Settings } from '@agent-center/runtime';
import type { Request } from 'express';
import * as oidc from 'openid-client';
import { type AuthenticateOptions, Strategy } from 'openid-client/passport';
import passport from 'passport';
import { type Claims, groupsIn } from './person.ts';

/** Some providers insist on `state`, which the strategy leaves out wherever PKCE does its job. */
class StatefulStrategy extends Strategy {
  override authorizationRequestParams(req: Request, options: AuthenticateOptions): URLSearchParams {
    const params = new URLSearchParams(super.authorizationRequestParams(req, options));
    params.set('state', oidc.randomState());
    return params;
  }
}

/** Where the strategy keeps its secrets between the two legs of a sign-on. */
export interface Flow {
  secrets: unknown;
}

/**
 * Runs one leg. The first ends in a redirect, and never resolves. The second gives the person's claims,
 * or undefined if the provider refused or the flow is not this browser's.
 */
export type Provider = (req: Request, flow: Flow, callbackURL: string) => Promise<Claims | undefined>;

export async function discoverProvider(issuer: string, settings: Settings): Promise<Provider> {
  const { OIDC_CLIENT_ID = '', OIDC_CLIENT_SECRET, OIDC_SCOPES, OIDC_GROUPS_CLAIM } = settings;
  const config = await oidc.discovery(new URL(issuer), OIDC_CLIENT_ID, OIDC_CLIENT_SECRET, undefined, {
    timeout: 10,
    // The server starts with an http issuer only if that is on loopback.
    execute: issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [],
  });

  async function claimsOf(
    tokens: oidc.TokenEndpointResponse & oidc.TokenEndpointResponseHelpers,
  ): Promise<Claims> {
    const claims = tokens.claims();
    if (!claims) throw new Error('The provider sent no ID token');
    const isWhole = groupsIn(claims, OIDC_GROUPS_CLAIM) && (claims.email ?? claims.preferred_username);
    if (isWhole || !config.serverMetadata().userinfo_endpoint) return claims;
    return { ...(await oidc.fetchUserInfo(config, tokens.access_token, claims.sub)), ...claims };
  }

  const scope = [...new Set(['openid', ...OIDC_SCOPES.split(/[\s,]+/)])].join(' ');
  const strategy = new StatefulStrategy({ config, scope, sessionKey: 'secrets' }, callbackify(claimsOf));
  const authenticator = new passport.Passport().use('provider', strategy);

  return (req, session, callbackURL) =>
    new Promise((resolve, reject) => {
      const options: AuthenticateOptions = { session: false, callbackURL };
      const done = (error: Error | null, claims?: Claims | false): void =>
        error ? reject(error) : resolve(claims || undefined);
      const authenticate = authenticator.authenticate('provider', options, done) as (
        ...args: unknown[]
      ) => void;
      authenticate(Object.assign(req, { session }), req.res, reject);
    });
}
