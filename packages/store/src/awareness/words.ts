const WORD = /[\p{L}\p{M}\p{N}]{1,64}/gu;
const UNSPACED =
  /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;

/** Scripts without spaces are cut into pairs, which needs no dictionary. Singles let one character be found. */
function piecesOf(run: string): string[] {
  const characters = [...run];
  return [...characters, ...characters.slice(1).map((second, index) => `${characters[index]}${second}`)];
}

/** What a signal is found by, and what a search asks for. These are stored, and do not depend on a locale. */
export function wordsOf(text: string): string[] {
  const words = text
    .normalize('NFKC')
    .toLowerCase()
    .split(UNSPACED)
    .flatMap((run, index) => (index % 2 ? piecesOf(run) : (run.match(WORD) ?? [])));
  return [...new Set(words)];
}
