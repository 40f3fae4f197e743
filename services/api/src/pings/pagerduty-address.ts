const EVENTS_PATH = '/v2/enqueue';

/**
 * Where events go. People paste whichever PagerDuty address they have, such as their account's or an integration's,
 * so only its region is taken from that. Any other host is one that speaks the same API.
 */
export function eventsAddressOf(sent = 'https://events.pagerduty.com'): string {
  const url = new URL(sent);
  const [isPagerDuty, region = ''] = /(?:^|\.)(eu\.)?pagerduty\.com\.?$/.exec(url.hostname) ?? [];
  if (isPagerDuty) return `https://events.${region}pagerduty.com${EVENTS_PATH}`;
  if (/^\/(v2\/?)?$/.test(url.pathname)) url.pathname = EVENTS_PATH;
  return url.href;
}
