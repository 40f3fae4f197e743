/** A sentence, a line of output, or the part of a sentence on one side of "but". */
export interface Clause {
  /** With its capitals, which tell a name from a word. */
  text: string;
  /** The same in lower case, with every character in the same place. */
  lower: string;
  inTitle: boolean;
}

export interface WeighedClause extends Clause {
  /** Whether the clause states a failure, which makes the names in it the likelier subjects. */
  failing: boolean;
}

const CLAUSE_END = /\n|(?<=[.!?;]) |,? (?:but|although|though|whereas) /i;

/** A stack frame names the agent's own code and its libraries, and never what failed. */
const STACK_FRAME = /^(?:at \S+ \(|at \S+[:(]\S*\d\)?$|File ".{1,300}", line \d|Traceback \()/;

/** Straight quotes and single spaces, without Markdown's emphasis or a URL's user and password. A backtick counts as a quote. */
export function plain(text: string): string {
  if (!/[^\n -~]|[`*@]| {2}/.test(text)) return text;
  return text
    .replace(/:\/\/[^\s/@]{1,200}@/g, '://')
    .replace(/[‘’]/g, "'")
    .replace(/```|\*\*/g, ' ')
    .replace(/[“”`]/g, '"')
    .replace(/[^\S\n]{2,}|[^\S\n ]/g, ' ');
}

export function clausesOf(text: string, inTitle: boolean): Clause[] {
  return text
    .split(CLAUSE_END)
    .map((clause) => clause.trim())
    .filter((clause) => clause && !STACK_FRAME.test(clause))
    .map((clause) => {
      const lower = clause.toLowerCase();
      // A few letters, such as İ, grow in lower case, after which the two would not line up.
      return { text: lower.length === clause.length ? clause : lower, lower, inTitle };
    });
}
