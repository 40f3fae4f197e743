import type { Host } from './hosts.ts';

/** How a thing was written, which says how sure we can be that it is a name at all. */
export type Form =
  | 'host' // api.stripe.com, https://vault:8200/v1
  | 'address' // 10.0.3.7
  | 'code' // STRIPE_API_KEY, stripe.error.AuthenticationError
  | 'server' // orders-db, the orders database
  | 'identifier' // invoice-renderer, cache01, but also half-finished
  | 'name' // Stripe, New Relic, gh
  | 'opening' // a word whose capital may only start the sentence
  | 'word'; // stripe, registry, Redis

/** What some words name, if anything. */
export type Reading = (Host & { form: Form }) | undefined;
