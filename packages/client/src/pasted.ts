/** Trims a value, and takes off the quotes that `docker run --env-file` and cmd's `set` leave around it. */
export const unquoted = (pasted: string): string =>
  pasted
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .trim();

/** The token in what was pasted, which may be a header's whole value. It is undefined if there is more than a token. */
export function tokenIn(pasted: string): string | undefined {
  const token = unquoted(pasted).replace(/^bearer\s+/i, '');
  return /^[!-~]*$/.test(token) ? token : undefined;
}
