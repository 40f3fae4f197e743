import { lexMarkdown } from '@agent-center/contracts/markdown';
import type { PingContent } from '@agent-center/store/pings';
import { LRUCache } from 'lru-cache';
import type { MarkedToken, Token, Tokens } from 'marked';
import { describeReason } from '../reason.ts';
import { truncateMiddleOfParts } from './truncate.ts';

// A card's Markdown, reduced to what a chat message or a notification can show.

export type Style = Partial<Record<'bold' | 'italic' | 'strike' | 'code', true>>;

export interface Span {
  text: string;
  style?: Style;
  /** The text is an address. No link has any other text, so none can pass for another. */
  isLink?: true;
}

export interface Paragraph {
  kind: 'text' | 'quote' | 'code';
  spans: Span[];
}

const STYLES = { strong: 'bold', em: 'italic', del: 'strike' } as const;
const NEWLINE: Span = { text: '\n' };

export const textOfSpans = (spans: readonly Span[]): string => spans.map(({ text }) => text).join('');

const joined = (groups: Span[][], between: Span): Span[] =>
  groups.flatMap((spans, index) => (index > 0 ? [between, ...spans] : spans));

function linkSpans({ href, raw }: Tokens.Link | Tokens.Image, label: Span[], style?: Style): Span[] {
  const url = /^https?:\/\//i.test(href) && URL.parse(href);
  // With a user name, "https://github.com@example.com" would look like another site.
  if (!url || url.username || url.password) return [{ text: raw, style }];
  const address: Span = { text: url.href, style, isLink: true };
  const words = textOfSpans(label).trim();
  if (!words || [words, `http://${words}`].includes(href)) return [address];
  return [...label, { text: ' (', style }, address, { text: ')', style }];
}

function inlineSpans(tokens: readonly Token[], style?: Style): Span[] {
  return (tokens as MarkedToken[]).flatMap((token): Span[] => {
    switch (token.type) {
      case 'strong':
      case 'em':
      case 'del':
        return inlineSpans(token.tokens, { ...style, [STYLES[token.type]]: true });
      case 'codespan':
        return [{ text: token.text, style: { ...style, code: true } }];
      case 'link':
        return linkSpans(token, inlineSpans(token.tokens, style), style);
      case 'image':
        return linkSpans(token, [{ text: token.text ? `Image: ${token.text}` : 'Image', style }], style);
      case 'br':
        return [NEWLINE];
      case 'checkbox':
        return [{ text: token.checked ? '☑ ' : '☐ ' }];
      case 'text':
        return token.tokens ? inlineSpans(token.tokens, style) : [{ text: token.text, style }];
      case 'escape':
        return [{ text: token.text, style }];
      default:
        return [{ text: token.raw, style }];
    }
  });
}

function listSpans({ items, ordered, start }: Tokens.List): Span[] {
  const lines = items.map(({ tokens, task }, index) => {
    const marker = ordered ? `${Number(start) + index}. ` : task ? '' : '• ';
    const checkbox = tokens.filter(({ type }) => type === 'checkbox');
    const content = paragraphsIn(tokens.filter(({ type }) => type !== 'checkbox')).map(({ spans }) => spans);
    const indented = joined(content, NEWLINE).map((span) => ({
      ...span,
      text: span.text.replaceAll('\n', '\n  '),
    }));
    return [{ text: marker }, ...inlineSpans(checkbox), ...indented];
  });
  return joined(lines, NEWLINE);
}

function tableSpans({ header, rows }: Tokens.Table): Span[] {
  const line = (cells: Tokens.TableCell[], style?: Style): Span[] =>
    joined(
      cells.map(({ tokens }) => inlineSpans(tokens, style)),
      { text: ' | ' },
    );
  return joined([line(header, { bold: true }), ...rows.map((cells) => line(cells))], NEWLINE);
}

function paragraphsIn(tokens: readonly Token[]): Paragraph[] {
  return (tokens as MarkedToken[]).flatMap((token): Paragraph | Paragraph[] => {
    switch (token.type) {
      case 'space':
      case 'def':
      case 'hr':
        return [];
      case 'code':
        return { kind: 'code', spans: [{ text: token.text }] };
      case 'blockquote':
        return paragraphsIn(token.tokens).map((each) =>
          each.kind === 'text' ? { ...each, kind: 'quote' } : each,
        );
      case 'heading':
        return { kind: 'text', spans: inlineSpans(token.tokens, { bold: true }) };
      case 'list':
        return { kind: 'text', spans: listSpans(token) };
      case 'table':
        return { kind: 'text', spans: tableSpans(token) };
      case 'paragraph':
      case 'text':
        return { kind: 'text', spans: inlineSpans(token.tokens ?? []) };
      default:
        return { kind: 'text', spans: [{ text: token.raw.trim() }] };
    }
  });
}

/** Drops empty spans, and the middle of a text that is over the limit. An address that is cut is no longer a link. */
function truncated(paragraphs: readonly Paragraph[], maxBytes: number): Paragraph[] {
  const texts = paragraphs.flatMap(({ spans }) => spans.map(({ text }) => text));
  const fittedTexts = truncateMiddleOfParts(texts, maxBytes).values();
  function fitted(span: Span): Span[] {
    const text = fittedTexts.next().value;
    if (!text) return [];
    return [text === span.text ? span : { text, style: span.style }];
  }
  return paragraphs
    .map(({ kind, spans }) => ({ kind, spans: spans.flatMap(fitted) }))
    .filter(({ spans }) => spans.length > 0);
}

const MAX_TEXT_BYTES = 2000;

const withoutControls = (text: string): string => text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]/gu, ' ');

const verbatim = (text: string): Paragraph[] => [{ kind: 'text', spans: [{ text }] }];

/** A card goes to many destinations, and odd Markdown is slow to read. */
const byMarkdown = new LRUCache<string, Paragraph[]>({
  max: 100,
  memoMethod(markdown) {
    const tokens = lexMarkdown(markdown);
    return truncated(tokens ? paragraphsIn(tokens) : verbatim(markdown), MAX_TEXT_BYTES);
  },
});

/** A ping's text, after its reason if it has one. Only a card's body is Markdown: a summary lists titles, which are plain. */
export function paragraphsOf({
  kind,
  text,
  reason,
}: Pick<PingContent, 'kind' | 'text' | 'reason'>): Paragraph[] {
  const clean = withoutControls(text);
  const body =
    kind === 'card' || kind === 'blocker'
      ? byMarkdown.memo(clean)
      : truncated(verbatim(clean), MAX_TEXT_BYTES);
  if (!reason) return body;
  return [{ kind: 'text', spans: [{ text: describeReason(reason), style: { italic: true } }] }, ...body];
}

export function plainTextOf(paragraphs: readonly Paragraph[]): string {
  return paragraphs
    .map(({ kind, spans }) => textOfSpans(spans).replace(/^/gm, kind === 'quote' ? '> ' : ''))
    .join('\n\n');
}
