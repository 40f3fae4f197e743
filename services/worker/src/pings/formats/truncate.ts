const ELLIPSIS = '…';
const GAP = `\n${ELLIPSIS}\n`;

// Sizes are in bytes of UTF-8, and no cut falls inside a character.

function firstBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes))).read);
}

function lastBytes(text: string, bytes: number): string {
  const rest = text.slice(firstBytes(text, Buffer.byteLength(text) - bytes).length);
  return Buffer.byteLength(rest) > bytes ? rest.replace(/^./su, '') : rest;
}

export function truncateEnd(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  return firstBytes(text, maxBytes - Buffer.byteLength(ELLIPSIS)) + ELLIPSIS;
}

/**
 * Fits the parts of one text by leaving out its middle, because prose has its point at the start and a job's
 * output has the cause at the end. A part that is left out whole becomes empty.
 */
export function truncateMiddleOfParts(parts: readonly string[], maxBytes: number): string[] {
  const total = parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
  if (total <= maxBytes) return [...parts];
  const half = Math.max(0, Math.floor((maxBytes - Buffer.byteLength(GAP)) / 2));
  const [gapStart, gapEnd] = [half, total - half];
  let end = 0;
  return parts.map((part) => {
    const start = end;
    end += Buffer.byteLength(part);
    if (end <= gapStart || start >= gapEnd) return part;
    const before = start <= gapStart ? firstBytes(part, gapStart - start) + GAP : '';
    return before + (end > gapEnd ? lastBytes(part, end - gapEnd) : '');
  });
}

export function truncateMiddle(text: string, maxBytes: number): string {
  return truncateMiddleOfParts([text], maxBytes).join('');
}
