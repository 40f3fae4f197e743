import { searchKey } from '@agent-center/contracts';

const escaped = (character: string): string =>
  `\\U${(character.codePointAt(0) ?? 0).toString(16).padStart(8, '0')}`;

function casesOf(character: string): string[] {
  const cases = new Set([character, character.toUpperCase(), character.toLowerCase(), searchKey(character)]);
  return [...cases].filter((each) => [...each].length === 1);
}

/** A regular expression that finds a text in any case. Postgres's own ways to ignore case depend on its locale. */
export function patternFor(text: string): string {
  return [...text.normalize()].map((character) => `[${casesOf(character).map(escaped).join('')}]`).join('');
}
