import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bannerCommand } from './banners.ts';
import { render } from './lines.ts';

const PIECES = [
  '|',
  ' bash=/bin/rm ',
  'eval=1',
  '\n',
  '\r',
  '\u2028',
  '---',
  '--',
  '\\',
  '\\n',
  '"',
  "'",
  '`',
  '\x1b[1m',
  'a',
];
const awkward = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));

const lineOf = (item, app) => render('bar', [[item]], app).split('\n')[2];

test.for(['swiftbar', 'xbar', 'argos'])(
  'in %s, no title or link adds a line, a level or a parameter',
  (app) => {
    const [, parameters] = lineOf({ text: 'a' }, app).split('|');
    fc.assert(
      fc.property(awkward, awkward, (text, path) => {
        const lines = render(
          'bar',
          [[{ text, link: `https://example.com/${path}?${path}#${path}` }]],
          app,
        ).split(/[\n\r\u2028]/);
        expect(lines).toHaveLength(3);
        const [shown, ...rest] = lines[2].split('|');
        expect(shown).not.toMatch(/^\s*-|\\|\p{Cc}/u);
        expect(rest).toEqual([
          expect.stringMatching(new RegExp(`^${parameters} href=https://example.com/[^\\s"'\`\\\\]*$`)),
        ]);
      }),
      { seed: 6, numRuns: 200 },
    );
  },
);

test('a link that is not http(s) is left out', () => {
  expect(lineOf({ text: 'a', link: 'file:///etc/hosts' }, 'xbar')).not.toContain('href');
});

test('a command keeps its spaces, and is left out where the app cannot quote it', () => {
  const run = ['/My Plugins/feed.1m.sh', '--click'];
  expect(lineOf({ text: 'a', run }, 'swiftbar')).toContain('bash="/My Plugins/feed.1m.sh" param1="--click"');
  expect(lineOf({ text: 'a', run: ['/a"b'] }, 'xbar')).not.toContain('bash');
});

test('for Argos a command survives both of its shells', () => {
  const [, parameters] = lineOf({ text: 'a', run: ['printf', '%s', "Zoë's $HOME"] }, 'argos').split('|');
  expect(execFileSync('sh', ['-c', `${parameters}; sh -c "$bash"`], { encoding: 'utf8' })).toBe(
    "Zoë's $HOME",
  );
});

test("a banner's text is never part of a script, nor markup", () => {
  const text = '-e "<b>\\';
  expect(bannerCommand('Title', text, 'darwin')[1].slice(-3)).toEqual(['--', 'Title', text]);
  expect(bannerCommand('Title', text, 'linux')[1].slice(-3)).toEqual(['--', 'Title', '-e "&#60;b&#62;&#92;']);
});
