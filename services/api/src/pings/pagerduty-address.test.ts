import { expect, test } from 'vitest';
import { eventsAddressOf } from './pagerduty-address.ts';

test.for([
  [undefined, 'https://events.pagerduty.com/v2/enqueue'],
  ['http://events.pagerduty.com/integration/0123/enqueue', 'https://events.pagerduty.com/v2/enqueue'],
  ['https://events.eu.pagerduty.com', 'https://events.eu.pagerduty.com/v2/enqueue'],
  ['https://acme.eu.pagerduty.com/incidents', 'https://events.eu.pagerduty.com/v2/enqueue'],
  ['https://bleu.pagerduty.com', 'https://events.pagerduty.com/v2/enqueue'],
  ['https://notpagerduty.com/v2/', 'https://notpagerduty.com/v2/enqueue'],
  ['https://relay.example/events?team=1', 'https://relay.example/events?team=1'],
])('events for %s go to %s', ([sent, address]) => {
  expect(eventsAddressOf(sent)).toBe(address);
});
