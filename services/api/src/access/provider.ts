import { callbackify } from 'node:util';
import type { Settings } from '@agent-center/runtime';
import { fetchWithProxy } from '@agent-center/runtime/proxy';
import type { Request } from 'express';
import * as oidc from 'openid-client';
import { type AuthenticateOptions, Strategy } from 'openid-client/passport';
import passport from 'passport';
import { claimNamesIn, type Claims, groupsIn } from './group-claims.ts';

/** Always sends `state`. The library leaves it out when it uses PKCE, but some providers require it. */
class StatefulStrategy extends Strategy {
  override authorizationRequestParams(req: Request, options: AuthenticateOptions): URLSearchParams {
    const params = new URLSearchParams(super.authorizationRequestParams(req, options));
    params.set('state', oidc.randomState());
    return params;
  }
}

/** Holds the strategy's PKCE verifier and `state` between the redirect to the provider and the callback. */
export interface FlowState {
  secrets: unknown;
}

/**
 * Runs one of the two steps of a sign-on. The first step redirects to the provider, and its promise never
 * resolves. The second handles the callback and returns the person's claims, or undefined if the provider
 * refused or this browser did not start the sign-on.
 */
export type RunSignOnStep = (
  req: Request,
  flow: FlowState,
  callbackURL: string,
) => Promise<Claims | undefined>;

export async function discoverProvider(issuer: string, settings: Settings): Promise<RunSignOnStep> {
  const { OIDC_CLIENT_ID = '', OIDC_CLIENT_SECRET, OIDC_SCOPES, OIDC_GROUPS_CLAIM } = settings;
  const config = await oidc.discovery(new URL(issuer), OIDC_CLIENT_ID, OIDC_CLIENT_SECRET, undefined, {
    timeout: 10,
    [oidc.customFetch]: fetchWithProxy,
    // Plain http is safe here, because the server refuses to start with an http issuer that is not on
    // loopback.
    execute: issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [],
  });

  const groupClaims = claimNamesIn(OIDC_GROUPS_CLAIM);
  const neededClaims = groupClaims.includes('email') ? [...groupClaims, 'email_verified'] : groupClaims;

  async function claimsOf(
    tokens: oidc.TokenEndpointResponse & oidc.TokenEndpointResponseHelpers,
  ): Promise<Claims> {
    const claims = tokens.claims();
    if (!claims) throw new Error('The provider sent no ID token');
    const hasNeededClaims =
      neededClaims.every((name) => groupsIn(claims, name)) && (claims.email ?? claims.preferred_username);
    if (hasNeededClaims || !config.serverMetadata().userinfo_endpoint) return claims;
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
