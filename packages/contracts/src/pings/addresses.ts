import { z } from 'zod';

export const MAX_RECIPIENTS = 20;

export const RoutingKey = z
  .string()
  .trim()
  .regex(/^[\da-z]{32}$/i, 'Send the 32 characters of the integration key, and not a key for the REST API.');

/** People paste addresses as their mail program shows them: "Name <address>", with commas or semicolons between. */
function addressesIn(typed: unknown): unknown {
  const parts: unknown[] = [typed].flat();
  if (!parts.every((part) => typeof part === 'string')) return typed;
  const text = parts.join();
  if (text.length > 10_000) return [text];
  const addresses = text
    .replace(/"[^"]*"\s*(?=<)/g, '')
    .split(/[,;\n]/)
    .flatMap((entry) => /^[^<>@]*<([^<>]*)>\s*$/.exec(entry)?.[1] ?? entry.match(/\S+/g) ?? [])
    .map((address) =>
      address
        .trim()
        .replace(/^mailto:/i, '')
        .replace(/@.*/, (domain) => domain.toLowerCase()),
    );
  return [...new Set(addresses)];
}

export const MailAddresses = z.preprocess(
  addressesIn,
  z
    .array(
      z
        .email({ pattern: z.regexes.html5Email, error: 'Send an address such as on-call@example.com.' })
        .max(254),
    )
    .min(1)
    .max(MAX_RECIPIENTS),
) as z.ZodType<string[], string | string[]>;
