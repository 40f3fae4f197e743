/** "NA" and "unknown" are not among these, because they are also the names of real channels and kinds. */
const PLACEHOLDER =
  /^(?:null|nil|none|undefined|n\/a|empty|not[ _-]?(?:applicable|available|provided|set|specified)|unset|unspecified|\[\]|\{\}|[–—-]{0,3})$/i;
/** Quotes and brackets, as in `<none>`. Square ones are left on, because `["none"]` is an array with one tag. */
const ENCLOSING = /^["'`<(]|["'`>).]$/g;

/** Any word is worth searching for, "null" most of all. */
const SEARCH_ARGUMENT = 'q';

/** Whether a value is a model's way to write "no value". */
export function isPlaceholder(value: unknown): boolean {
  if (typeof value !== 'string' || !value.trim()) return false;
  return PLACEHOLDER.test(value.trim().replace(ENCLOSING, ''));
}

/**
 * Leaves out the optional arguments that hold a placeholder. Taken as a value, an `idempotency_key` of "null" would
 * make every later post a replay. The notes tell the model how each was read, in case it meant something else.
 */
export function withoutPlaceholders(
  sent: Record<string, unknown>,
  optional: string[],
): { args: Record<string, unknown>; notes: string[] } {
  const found = optional.filter((name) => isPlaceholder(sent[name]));
  const dropped = found.filter((name) => name !== SEARCH_ARGUMENT);
  const notes = [
    dropped.length > 0 && `Read as having no value: ${dropped.join(', ')}.`,
    found.includes(SEARCH_ARGUMENT) &&
      `${SEARCH_ARGUMENT} was searched for as it was written. Leave it out to list everything.`,
    isPlaceholder(sent.group_key) &&
      'group_key was taken as it was written, and all posts with it share one card. Give each thing its own.',
  ];
  return {
    args: Object.fromEntries(Object.entries(sent).filter(([name]) => !dropped.includes(name))),
    notes: notes.filter((note) => note !== false),
  };
}
