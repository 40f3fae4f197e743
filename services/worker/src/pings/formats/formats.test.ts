import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ntfyRequests } from './ntfy.ts';
import { slackRequests } from './slack.ts';
import { paragraphsOf, plainTextOf } from './styled-text.ts';
import { truncateMiddle, truncateMiddleOfParts } from './truncate.ts';
import { pushPayload } from './web-push.ts';

const contentOf = (text, fields = {}) =>
  ({ kind: 'card', title: 'Title', text, path: '/?card=1', cards: [{ id: '1' }], ...fields }) as any;

function slackMessage(text, fields?) {
  const ping = { content: contentOf(text, fields), destination: { url: 'https://slack.test' } } as any;
  return JSON.parse(slackRequests(ping, undefined)[0].body as string);
}

test.for([
  [String.raw`rm \-rf my\_dir/\*.log \&\& echo \<done\>`, 'rm -rf my_dir/*.log && echo <done>'],
  ['**Disk** _full_ on `db_1`, ~~again~~', 'Disk full on db_1, again'],
  ['snake_case_name and 2 * 3 * 4', 'snake_case_name and 2 * 3 * 4'],
  ['# Failed\r\none\r\ntwo\n\n---\n\n> said\n> twice', 'Failed\n\none\ntwo\n\n> said\n> twice'],
  ['It ran.\n\n```sh\n  a **b** \\_\n```', 'It ran.\n\n  a **b** \\_'],
  ['- one\n  - two\n- [x] done', '• one\n  • two\n☑ done'],
  ['- [ ] one\n\n- [x] two', '☐ one\n☑ two'],
  ['3. third\n4. fourth', '3. third\n4. fourth'],
  ['| a | b |\n|---|---|\n| 1 | `2` |', 'a | b\n1 | 2'],
  [
    '[The run](https://ci.test/1) or https://ci.test/a_b_c',
    'The run (https://ci.test/1) or https://ci.test/a_b_c',
  ],
  ['![plot][1]\n\n[1]: https://ci.test/p.png', 'Image: plot (https://ci.test/p.png)'],
  ['[a](javascript:x) <b>me@a.test</b>', '[a](javascript:x) <b>me@a.test</b>'],
  [`${'>'.repeat(30)} deep`, `${'>'.repeat(30)} deep`],
])('as plain text: %s', ([markdown, plain]) =>
  expect(plainTextOf(paragraphsOf(contentOf(markdown)))).toBe(plain),
);

test("a summary's titles are not Markdown", () => {
  const text = '- __init__ failed\n1. *.log';

  expect(plainTextOf(paragraphsOf({ kind: 'summary', text }))).toBe(text);
});

test('Slack gets styles, code and addresses as rich text', () => {
  const { blocks } = slackMessage('**\\*a\\*** [github.com](https://other.test)\n\n```\n<!here>\n```');

  expect(blocks[1].elements).toEqual([
    {
      type: 'rich_text_section',
      elements: [
        ...['*', 'a', '*'].map((text) => ({ type: 'text', text, style: { bold: true } })),
        ...[' ', 'github.com', ' ('].map((text) => ({ type: 'text', text })),
        { type: 'link', url: 'https://other.test/' },
        { type: 'text', text: ')' },
      ],
    },
    { type: 'rich_text_preformatted', elements: [{ type: 'text', text: '<!here>' }] },
  ]);
});

const PIECES =
  '<!channel> <@U1> @here <https://a.test|b> [a] [a]( \\[a\\]( https://a.test https://b.test@a.test ) ![ * _ ` ``` > | &lt; \\ - # : \n \n\n'.split(
    ' ',
  );
const oddText = fc.array(fc.constantFrom(...PIECES, ' '), { maxLength: 14 }).map((pieces) => pieces.join(''));

test('no text mentions anybody in Slack, hides an address, or makes an empty element', () => {
  const property = fc.property(oddText, oddText, (title, body) => {
    const { text, blocks } = slackMessage(body, { title: `Agent: ${title}` });

    expect(text).not.toMatch(/[<>]|(?<![a-z\d])@here|\]\(/);
    for (const { elements } of blocks.flatMap((block) => block.elements)) {
      expect(elements).not.toEqual([]);
      for (const { style, ...element } of elements)
        expect(element).toEqual(
          element.type === 'link'
            ? { type: 'link', url: expect.stringMatching(/^https:\/\/[^@/]+\//) }
            : { type: 'text', text: expect.stringMatching(/./s) },
        );
    }
  });
  fc.assert(property, { seed: 14, numRuns: 400 });
});

test('a link that is used many times does not outgrow the limit, and one that is cut is no link', () => {
  const { text, blocks } = slackMessage(`${'[a] '.repeat(500)}\n\n[a]: https://a.test/${'b'.repeat(700)}`);

  expect(text.length).toBeLessThan(2100);
  expect(blocks[1].elements[0].elements.filter(({ type }) => type === 'link')).toEqual(
    Array(2).fill({ type: 'link', url: `https://a.test/${'b'.repeat(700)}` }),
  );
});

test("every form of a failed job's ping has the start of its body, and the cause at its end", () => {
  const body = `It ran for 2s.\n\n\`\`\`\n${'Copying a table\n'.repeat(200)}fatal: disk full\n\`\`\``;
  const ping = { content: contentOf(body), destination: { url: 'https://a.test/topic' } } as any;

  for (const form of [
    JSON.stringify(slackMessage(body).blocks),
    slackMessage(body).text,
    ...ntfyRequests(ping, undefined).map(({ body }) => body),
    ...[2048, 512].map((bytes) => pushPayload(ping.content, 1, bytes)),
  ])
    expect(form).toMatch(/It ran for 2s[^]*…[^]*fatal: disk full/);
});

test('a text loses only its middle, and the same one however it is divided', () => {
  const parts = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '語', '🔥') }));
  const property = fc.property(parts, fc.integer({ min: 5, max: 60 }), (parts, maxBytes) => {
    const whole = parts.join('');
    const fitted = truncateMiddleOfParts(parts, maxBytes).join('');
    const [start, end = ''] = fitted.split('\n…\n');

    expect(fitted).toBe(truncateMiddle(whole, maxBytes));
    expect(fitted === whole).toBe(Buffer.byteLength(whole) <= maxBytes);
    expect(Buffer.byteLength(fitted)).toBeLessThanOrEqual(maxBytes);
    expect([whole.startsWith(start), whole.endsWith(end), fitted.isWellFormed()]).not.toContain(false);
  });
  fc.assert(property, { seed: 14 });
});

test.for([2048, 512])('a push fits in %i bytes, whatever its characters', (bytes) => {
  for (const piece of ['a', '"', '語', '🔥', '\u0001', '\\\n']) {
    const content = contentOf(piece.repeat(2000), { title: piece.repeat(300) });
    const payload = pushPayload(content, 100_000, bytes);

    expect(Buffer.byteLength(payload) + 103, piece).toBeLessThanOrEqual(bytes);
    expect(JSON.parse(payload).title).toMatch(/^[^\ufffd]{15,}/);
  }
});
