import { PushKeys } from '@agent-center/contracts';
import type { Settings } from '@agent-center/runtime';
import { type Database, readCounts } from '@agent-center/store';
import { loadVapidKeys, type PingContent, type PendingPing } from '@agent-center/store/pings';
import { truncateToBytes, type PingRequest } from './request.ts';

/** A push service takes 4,096 bytes, and encryption uses the rest. */
const MAX_PAYLOAD_BYTES = 3993;
const TTL_SECONDS = 86_400;

/** The JSON that the dashboard's service worker shows. A later push with the same tag replaces it. */
export function pushPayload({ kind, title, text, path, cards }: PingContent, badge: number): string {
  const tag = `${kind}-${(kind === 'blocker' ? (cards[0]?.cause ?? cards[0]?.fingerprint) : cards[0]?.id) ?? ''}`;
  const toJson = (body: string): string =>
    JSON.stringify({ title: truncateToBytes(title, 400), body, path, tag, badge });
  let bytes = MAX_PAYLOAD_BYTES - Buffer.byteLength(toJson(''));
  // Escapes make the JSON longer than the text, so shrink the text until the whole fits.
  while (Buffer.byteLength(toJson(truncateToBytes(text, bytes))) > MAX_PAYLOAD_BYTES)
    bytes = Math.floor(bytes * 0.9);
  return toJson(truncateToBytes(text, bytes));
}

/** Push services require a contact address, and Apple's refuses a local one. */
function contactOf({ PUSH_CONTACT, PUBLIC_URL }: Settings): string {
  return PUSH_CONTACT ?? (PUBLIC_URL?.startsWith('https:') ? PUBLIC_URL : 'mailto:agent-center@example.com');
}

export async function webPushRequest(
  db: Database,
  settings: Settings,
  { content, destination }: PendingPing,
): Promise<PingRequest> {
  const { generateRequestDetails, generateVAPIDKeys } = await import('web-push');
  const { attention_rows } = await readCounts(db, destination.fleets);
  const { headers, body } = generateRequestDetails(
    { endpoint: destination.url, keys: PushKeys.parse(JSON.parse(destination.secret ?? '')) },
    pushPayload(content, attention_rows),
    {
      vapidDetails: { subject: contactOf(settings), ...(await loadVapidKeys(db, generateVAPIDKeys)) },
      TTL: TTL_SECONDS,
      urgency: content.priority === 'urgent' || content.priority === 'high' ? 'high' : 'normal',
    },
  );
  return { url: new URL(destination.url), headers, body };
}
