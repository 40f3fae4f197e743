import { PushKeys } from '@agent-center/contracts';
import type { Settings } from '@agent-center/runtime';
import { type Database, readCounts } from '@agent-center/store';
import { loadVapidKeys, type PingContent, type PendingPing } from '@agent-center/store/pings';
import type { PingRequest, PingRequests } from './request.ts';
import { paragraphsOf, plainTextOf } from './styled-text.ts';
import { truncateEnd, truncateMiddle } from './truncate.ts';

/** The standard allows 4,096 bytes, but a larger push than this may not reach Firefox for Android. */
const PUSH_BYTES = 2048;
const SHORT_PUSH_BYTES = 512;
const ENCRYPTION_BYTES = 103;
const TTL_SECONDS = 86_400;

/** Cuts text so that its JSON, in which escapes take more room, adds at most this many bytes. */
function fitInJson(text: string, maxBytes: number, truncate: typeof truncateEnd): string {
  for (let bytes = maxBytes; bytes > 0; bytes = Math.floor(bytes * 0.9)) {
    const fitted = truncate(text, bytes);
    if (Buffer.byteLength(JSON.stringify(fitted)) - '""'.length <= maxBytes) return fitted;
  }
  return '';
}

/**
 * The JSON that the dashboard's service worker shows, for a push of at most `pushBytes` once it is encrypted. A
 * later push with the same tag replaces it.
 */
export function pushPayload(content: PingContent, badge: number, pushBytes: number): string {
  const { kind, path, cards } = content;
  const tag = `${kind}-${(kind === 'blocker' ? (cards[0]?.cause ?? cards[0]?.fingerprint) : cards[0]?.id) ?? ''}`;
  const title = fitInJson(content.title, Math.min(400, pushBytes / 4), truncateEnd);
  const toJson = (body: string): string => JSON.stringify({ title, body, path, tag, badge });
  const room = pushBytes - ENCRYPTION_BYTES - Buffer.byteLength(toJson(''));
  return toJson(fitInJson(plainTextOf(paragraphsOf(content)), room, truncateMiddle));
}

/** Push services require a contact address, and Apple's refuses a local one. */
function contactOf({ PUSH_CONTACT, PUBLIC_URL }: Settings): string {
  return PUSH_CONTACT ?? (PUBLIC_URL?.startsWith('https:') ? PUBLIC_URL : 'mailto:agent-center@example.com');
}

export async function webPushRequests(
  db: Database,
  settings: Settings,
  { content, destination }: PendingPing,
): Promise<PingRequests> {
  const { generateRequestDetails, generateVAPIDKeys } = await import('web-push');
  const { attention_rows } = await readCounts(db, destination.fleets);
  const subscription = {
    endpoint: destination.url,
    keys: PushKeys.parse(JSON.parse(destination.secret ?? '')),
  };
  const vapidDetails = { subject: contactOf(settings), ...(await loadVapidKeys(db, generateVAPIDKeys)) };
  const urgency = content.priority === 'urgent' || content.priority === 'high' ? 'high' : 'normal';

  function requestWith(payload: string): PingRequest {
    const { headers, body } = generateRequestDetails(subscription, payload, {
      vapidDetails,
      TTL: TTL_SECONDS,
      urgency,
    });
    return { url: new URL(destination.url), headers, body };
  }
  const [full, short] = [
    pushPayload(content, attention_rows, PUSH_BYTES),
    pushPayload(content, attention_rows, SHORT_PUSH_BYTES),
  ];
  return short === full ? [requestWith(full)] : [requestWith(full), requestWith(short)];
}
