import { stripVTControlCharacters } from 'node:util';

type Attributes = Record<string, string | number | boolean | null | undefined>;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** What XML forbids, and what a model would read but a person could not see. Joiners stay: scripts need them. */
const UNSEEN = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Noncharacter_Code_Point}]/gu;

/** One line, which can neither close a tag nor open one. Cut with "…" if it would be longer than `max`. */
function escaped(text: string, max: number): string {
  const plain = stripVTControlCharacters(text).replace(/\s+/g, ' ').replace(UNSEEN, '').trim();
  const whole = plain.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '');
  if (whole.length <= max) return whole;
  // The cut may fall inside an entity or a surrogate pair.
  return `${whole.slice(0, max - 1).replace(/&[a-z]*$|\p{Cs}$/u, '')}…`;
}

/** A reader passes these back to its tools, and guidance is tied to them, so half of one is worse than none. */
const NEVER_CUT = ['channel', 'kind'];

/** An attribute that is null, undefined or false is left out. */
function opening(name: string, attributes: Attributes, max: number): string {
  const written = Object.entries(attributes).map(([attribute, value]) =>
    (value ?? false) === false
      ? ''
      : ` ${attribute}="${escaped(String(value), NEVER_CUT.includes(attribute) ? Infinity : max)}"`,
  );
  return `<${name}${written.join('')}`;
}

/** An element on one line. Its text and its free values are no longer than `max`. */
export function leaf(name: string, attributes: Attributes, text?: string, max = Infinity): string {
  return opening(name, attributes, max) + (text === undefined ? ' />' : `>${escaped(text, max)}</${name}>`);
}

export const INDENT = '  ';

/** An element around lines that are XML already. */
export function branch(name: string, attributes: Attributes, lines: readonly string[]): string[] {
  return [`${opening(name, attributes, Infinity)}>`, ...lines.map((line) => INDENT + line), `</${name}>`];
}
