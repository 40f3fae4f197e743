import { Lexer, type Token, type TokensList } from 'marked';

const MAX_DEPTH = 16;

/** Refuses deep nesting, on which the lexer takes a second or overflows the stack. */
class ShallowLexer extends Lexer {
  #depth = 0;

  override blockTokens(text: string, tokens?: Token[], clipped?: boolean): TokensList {
    return this.#nested(() => super.blockTokens(text, tokens, clipped) as TokensList);
  }

  override inlineTokens(text: string, tokens?: Token[]): Token[] {
    return this.#nested(() => super.inlineTokens(text, tokens));
  }

  #nested<Result>(lex: () => Result): Result {
    if (++this.#depth > MAX_DEPTH) throw new RangeError('Nested too deeply');
    const result = lex();
    this.#depth -= 1;
    return result;
  }
}

/** Reads a card's body, for the dashboard and for pings alike. One that cannot be read is to be shown as it is. */
export function lexMarkdown(text: string): Token[] | undefined {
  try {
    return new ShallowLexer({ gfm: true, breaks: true }).lex(text);
  } catch {
    return undefined;
  }
}
