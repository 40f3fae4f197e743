import fc from 'fast-check';
import { expect, test } from 'vitest';
import { h } from 'vue';
import { renderToString } from 'vue/server-renderer';
import { renderMarkdown } from './markdown.ts';

const html = (text) => renderToString(h('div', renderMarkdown(text)));

test.each([
  ['a < b && c', 'a &lt; b &amp;&amp; c'],
  ['one\ntwo', 'one<br>two'],
  ['- [x] done', '☑ '],
  ['3. third', 'start="3"'],
  ['See https://ci.example/1?a=1&b=2.', 'href="https://ci.example/1?a=1&amp;b=2"'],
  ['`<b>`', '<code>&lt;b&gt;</code>'],
  [`${'>'.repeat(3990)} deep`, ' deep'],
])('renders %#', async (text, expected) => expect(await html(text)).toContain(expected));

test('no text becomes an element or a link that it should not', async () => {
  const pieces = [
    '<img src=x>',
    '<script>',
    '<a href="x">',
    '![a](',
    '[a](',
    '[a]',
    '[a]: ',
    'javascript:x',
    'https://a.example',
    ')',
    '<',
    '>',
    '"',
    '`',
    '*',
    '- ',
    '\n',
    '\n\n',
    '|',
  ];
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...pieces), { maxLength: 12 }),
    async (parts) => {
      const rendered = await html(parts.join(''));
      expect(rendered).not.toMatch(/<(img|script)/);
      expect(rendered).not.toMatch(/<a (?!href="https:\/\/)/);
    },
  );
  await fc.assert(property, { seed: 20, numRuns: 500 });
});
