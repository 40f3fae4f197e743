import { lexMarkdown } from '@agent-center/contracts/markdown';
import type { MarkedToken, Token, Tokens } from 'marked';
import { h, type VNodeChild } from 'vue';
import { safeLink } from '../links.ts';

const BLOCK = { dir: 'auto' };
/** A box that scrolls must be within reach of the keyboard. */
const SCROLLS = { tabindex: 0 };

const verbatim = (text: string): VNodeChild => h('p', { class: 'verbatim' }, text.trim());

function link(href: string, content: VNodeChild[], raw: string): VNodeChild {
  const url = safeLink(href);
  return url ? h('a', { href: url, title: url, target: '_blank', rel: 'noopener noreferrer' }, content) : raw;
}

function renderToken(token: MarkedToken): VNodeChild {
  const inner = ({ tokens = [] }: { tokens?: Token[] }): VNodeChild[] => renderTokens(tokens);
  const row = (tag: string, cells: Tokens.TableCell[]): VNodeChild =>
    h(
      'tr',
      cells.map((cell) => h(tag, { class: cell.align }, inner(cell))),
    );

  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'paragraph':
      return h('p', BLOCK, inner(token));
    case 'heading':
      // Under the card's title, which is an h2.
      return h(token.depth <= 2 ? 'h3' : 'h4', BLOCK, inner(token));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, inner(token));
    case 'br':
    case 'hr':
      return h(token.type);
    case 'code':
      return h('pre', SCROLLS, h('code', token.text));
    case 'codespan':
      return h('code', token.text);
    case 'list':
      return h(
        token.ordered ? 'ol' : 'ul',
        { ...BLOCK, start: token.ordered ? token.start : undefined },
        token.items.map((item) => h('li', { class: item.task ? 'task' : undefined }, inner(item))),
      );
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return h('table', SCROLLS, [
        h('thead', [row('th', token.header)]),
        h(
          'tbody',
          token.rows.map((cells) => row('td', cells)),
        ),
      ]);
    case 'link':
      return link(token.href, token.text.trim() ? inner(token) : [token.href], token.raw);
    case 'image':
      // Loading it would tell the agent's chosen host who reads the card, and when.
      return link(token.href, [token.text ? `Image: ${token.text}` : 'Image'], token.raw);
    case 'text':
      return token.tokens ? inner(token) : token.text;
    case 'escape':
      return token.text;
    case 'html':
      return token.block ? verbatim(token.raw) : token.raw;
    default:
      return token.raw;
  }
}

function renderTokens(tokens: Token[]): VNodeChild[] {
  return tokens.map((token) => renderToken(token as MarkedToken));
}

/** Builds only the elements named above, with the agent's text as text: no HTML is ever parsed. */
export function renderMarkdown(text: string): VNodeChild[] {
  const tokens = lexMarkdown(text);
  return tokens ? renderTokens(tokens) : [verbatim(text)];
}
