import { z } from 'zod';
import { inIsoForm } from './period-bound.ts';
import { withoutTerminalCodes } from './terminal-codes.ts';

/** Replaces NUL characters and unpaired surrogates, which Postgres cannot store. */
export function storable(value: string): string {
  return value.toWellFormed().replaceAll('\0', '\ufffd');
}

/** Text as it is stored for people and models to read. */
export function plainText(value: string): string {
  return storable(withoutTerminalCodes(value));
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function text(max: number): z.ZodString {
  return z.string().overwrite(plainText).max(max);
}

/** A name or a title: trimmed, and never empty. */
export function line(max: number): z.ZodString {
  return z.string().overwrite(plainText).trim().min(1).max(max);
}

/** Like `line`, for text that is compared or followed rather than read, and so keeps every character. */
function identifier(max: number): z.ZodString {
  return z.string().overwrite(storable).trim().min(1).max(max);
}

/** One of a few words, in any case. */
export function choice<const Words extends readonly string[]>(words: Words): z.ZodType<Words[number]> {
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
    z.enum(words),
  );
}

export const MAX_KEY_LENGTH = 200;

/** A key that the sender chose. A number is accepted too, because ticket and run numbers are common keys. */
export const Key = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  identifier(MAX_KEY_LENGTH),
);

/** JSON's parser rounds a long number, such as a time in nanoseconds, so two runs would become one. */
export const RunId = z.preprocess((value, { issues }) => {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    issues.push({
      code: 'custom',
      input: value,
      message: 'A number this long loses digits. Send it as a string.',
    });
  return value;
}, Key);

export const Link = identifier(2000).refine(
  (value) => /^https?:\/\/\P{Cc}+$/iu.test(value) && URL.canParse(value),
  'Send an absolute link that starts with http:// or https://.',
);

export const isBlank = (value: unknown): boolean =>
  value === null || (typeof value === 'string' && !value.trim());

/** Drops the fields that are null or blank, because templates and models send those to mean "no value". */
export function withoutBlanks(value: unknown): unknown {
  if (!isRecord(value)) return value;
  if (!Object.values(value).some(isBlank)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, field]) => !isBlank(field)));
}

/** Like `z.object`, but a field that is null or blank counts as missing. */
export function fields<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>, Sent<Shape>> {
  return z.preprocess(withoutBlanks, z.object(shape)) as never;
}

/** The input type of a shape. Fields with a default are optional, and a duration may be given as text. */
export type Sent<Shape extends z.ZodRawShape> = {
  [Field in keyof z.input<z.ZodObject<Shape>>]:
    | z.output<Shape[Field & keyof Shape]>
    | Extract<z.input<Shape[Field & keyof Shape]>, string>
    | (undefined extends z.input<Shape[Field & keyof Shape]> ? undefined : never);
};

/** A boolean in JSON or in a query string. */
export const Flag = z.preprocess(
  (value) => (typeof value === 'string' ? (z.stringbool().safeParse(value.trim()).data ?? value) : value),
  z.boolean(),
);

export const Time = z.iso.datetime().describe('ISO 8601, in UTC');

/** People leave the seconds out. */
function inFullIsoForm(time: string): string {
  return inIsoForm(time.trim().toUpperCase()).replace(/T\d\d:\d\d(?=[Z+-])/, '$&:00');
}

/** A time that someone sent. Without an offset it is UTC, wherever the server runs. */
export const SentTime = z
  .preprocess(
    (value) => (typeof value === 'string' ? inFullIsoForm(value) : value),
    z.iso.datetime({
      offset: true,
      local: true,
      error: 'Send an ISO 8601 time, such as 2031-05-04T09:00:00Z.',
    }),
  )
  .transform((value) => new Date(/(Z|[+-]\d\d:\d\d)$/.test(value) ? value : `${value}Z`).toISOString())
  .refine((value) => /^(?!0000)\d{4}-/.test(value), 'Send a time in the years 1 to 9999.');
