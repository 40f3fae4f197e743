import type { PendingPing } from '@agent-center/store/pings';
import { shortDigestOf, slackDigestOf } from './digest.ts';
import { JSON_TYPE, type PingRequest, type PingRequests } from './request.ts';
import { type LabelledLink, sourceLinkOf } from './source-link.ts';
import { type Paragraph, paragraphsOf, plainTextOf, type Span } from './styled-text.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

const escaped = (text: string): string => text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? '');

/**
 * Escaping is enough for Slack. But Slack-compatible servers treat a bare `@channel` as a mention, and
 * `[words](address)` or `[words]: address` as a link, so a zero-width space breaks those up.
 */
const inert = (text: string): string => escaped(text).replace(/(?<![a-z\d])@|\](?=[(:])/gi, '$&\u200b');

const linkMarkup = ({ url, label }: LabelledLink): string =>
  `<${escaped(url).replaceAll('|', '%7C').replaceAll('](', ']%28')}|${inert(label)}>`;

const ELEMENT_TYPES = { text: 'rich_text_section', quote: 'rich_text_quote', code: 'rich_text_preformatted' };

const inlineElement = ({ text, style, isLink }: Span): object =>
  isLink ? { type: 'link', url: text, style } : { type: 'text', text, style };

/** Slack shows rich text as it is given. Its own markup has no way to escape `*`, `_` or `~`. */
function richText(paragraphs: readonly Paragraph[]): object {
  const elements = paragraphs.map(({ kind, spans }, index) => {
    const gap = kind === 'text' && paragraphs[index + 1]?.kind === 'text' ? [{ text: '\n\n' }] : [];
    return { type: ELEMENT_TYPES[kind], elements: [...spans, ...gap].map(inlineElement) };
  });
  return { type: 'rich_text', elements };
}

const sectionBlock = (elements: object[]): object => ({
  type: 'rich_text',
  elements: [{ type: ELEMENT_TYPES.text, elements }],
});

function linksBlock(links: readonly LabelledLink[]): object {
  const elements = links.flatMap(({ url, label }, index) => [
    ...(index > 0 ? [{ type: 'text', text: ' · ' }] : []),
    { type: 'link', url, text: label },
  ]);
  return sectionBlock(elements);
}

/** Slack shows the `blocks`. The `text` is for its notifications, and for servers that only imitate it. */
export function slackRequests({ content, destination }: PendingPing, link: string | undefined): PingRequests {
  const paragraphs = paragraphsOf(content);
  const links = [sourceLinkOf(content) ?? [], link ? { label: 'Agent Center', url: link } : []].flat();
  const lines = [
    `*${inert(content.title)}*`,
    inert(shortDigestOf(content) ?? plainTextOf(paragraphs)),
    links.map(linkMarkup).join(' · '),
  ];
  const blocks = [
    richText([{ kind: 'text', spans: [{ text: content.title, style: { bold: true } }] }]),
    ...(slackDigestOf(content, link)?.map(sectionBlock) ??
      (paragraphs.length > 0 ? [richText(paragraphs)] : [])),
    ...(links.length > 0 ? [linksBlock(links)] : []),
  ];
  const message = { text: lines.filter(Boolean).join('\n'), unfurl_links: false, unfurl_media: false };
  const requestWith = (body: object): PingRequest => ({
    url: new URL(destination.url),
    headers: JSON_TYPE,
    body: JSON.stringify(body),
  });
  return [requestWith({ ...message, blocks }), requestWith(message)];
}
