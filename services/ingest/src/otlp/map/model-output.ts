/** The words after which the parsers of LangChain and of the OpenAI Agents SDK quote what a model wrote. */
const BEFORE_OUTPUT = [
  'Invalid json output:',
  'Could not parse (?:LLM )?output:',
  'a final answer and a parse-able action:',
  'Failed to parse .{1,100}? from completion',
  String.raw`Failed to parse\. Text:`,
  String.raw`Function \S{1,100} arguments:`,
  'Invalid JSON when parsing',
  String.raw`Invalid JSON input for tool \S{1,100}:`,
].join('|');
/** The same words in a stack's line of source code quote nothing. Such a line is indented, even in an exception group. */
const MESSAGE_LINE = String.raw`^(?: +\| )?(?![ \t])`;
/** What comes next in a stack: the next exception of a chain or of a group, or the frames. */
const MESSAGE_END = String.raw`\n[\n |]{0,40}(?:The above exception|During handling of)|\n +\+-|\n[ \t]{1,8}at \S|(?![^])`;

const QUOTED_OUTPUT = new RegExp(
  `(${MESSAGE_LINE}.{0,500}?(?:${BEFORE_OUTPUT}))[^]*?(?=${MESSAGE_END})`,
  'gm',
);
/** Pydantic quotes each value that it refuses. */
const REFUSED_VALUE = /(?<=, input_value=).+/g;

/** An error's message or stack, without the completions that it is known to quote. */
export function withoutModelOutput(text: string): string {
  return text.replace(QUOTED_OUTPUT, '$1 …').replace(REFUSED_VALUE, '…]');
}
