import { PRIORITIES } from '@agent-center/contracts';
import type { PendingPing } from '@agent-center/store/pings';
import { shortDigestOf } from './digest.ts';
import { JSON_TYPE, type PingRequest, type PingRequests } from './request.ts';
import { sourceLinkOf } from './source-link.ts';
import { paragraphsOf, plainTextOf } from './styled-text.ts';
import { truncateEnd, truncateMiddle } from './truncate.ts';

const MAX_TITLE_BYTES = 250;
const SHORT_MESSAGE_BYTES = 250;

/**
 * ntfy takes JSON only at the server's root, with the topic in the body. The message is plain text, because not
 * all of its apps show Markdown, and those that do would load an agent's images.
 */
export function ntfyRequests({ content, destination }: PendingPing, link: string | undefined): PingRequests {
  const url = new URL(destination.url);
  const [, root = '/', topic] = /^(.*\/)([^/]+)\/?$/.exec(url.pathname) ?? [];
  url.pathname = root;
  const headers = {
    ...JSON_TYPE,
    ...(destination.secret && { authorization: `Bearer ${destination.secret}` }),
  };
  const title = truncateEnd(content.title, MAX_TITLE_BYTES);
  const priority = PRIORITIES.indexOf(content.priority) + 1;
  const requestWith = (fields: object): PingRequest => ({
    url,
    headers,
    body: JSON.stringify({ topic, title, priority, ...fields }),
  });

  const message = shortDigestOf(content) ?? (plainTextOf(paragraphsOf(content)) || content.title);
  const source = sourceLinkOf(content);
  return [
    requestWith({ message, click: link ?? source?.url, actions: source && [{ action: 'view', ...source }] }),
    requestWith({ message: truncateMiddle(message, SHORT_MESSAGE_BYTES), click: link }),
  ];
}
