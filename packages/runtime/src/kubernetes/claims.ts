import { z } from 'zod';
import { unauthenticated } from '../http/problem.ts';

const Claims = z.object({ aud: z.union([z.string(), z.array(z.string())]), exp: z.number() });

function claimsOf(token: string): z.infer<typeof Claims> | undefined {
  const [, payload] = /^[\w-]+\.([\w-]+)\.[\w-]+$/.exec(token) ?? [];
  try {
    return Claims.parse(JSON.parse(Buffer.from(payload ?? '', 'base64url').toString()));
  } catch {
    return undefined;
  }
}

/**
 * Refuses a token that by its own word cannot pass, and otherwise says when it expires. Nothing here is
 * verified: it spares the API server, and names the usual mistakes.
 */
export function screen(token: string, audience: string, now: number): number {
  const claims = claimsOf(token);
  if (!claims || ![claims.aud].flat().includes(audience)) {
    throw unauthenticated(
      `That token is not for this server. Project a serviceAccountToken with the audience "${audience}", and send that.`,
    );
  }
  const expiresAt = claims.exp * 1000;
  if (expiresAt <= now)
    throw unauthenticated('That token has expired. Read its file again for each request, as it is renewed.');
  return expiresAt;
}
