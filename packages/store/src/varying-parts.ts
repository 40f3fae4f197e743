// Group ids of activity and keys of events are made from the result, and both are stored.

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const LINK = String.raw`[a-z][a-z0-9+.-]{0,30}://[!-~]+`;
const PATH_REST = String.raw`[\wÀ-ӿ.~/\\:@%+=&?*#$-]+`;
const ROOTED_PATH = String.raw`(?<![\p{L}<])(?:~|\.{1,2}|[a-z]:)?[/\\]${PATH_REST}`;
const SIGNED_ID = String.raw`\w+_-\d\w*`;
const UUID = String.raw`(?:[a-z]{1,20}[-_])?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
const IPV6_OR_MAC = String.raw`(?=[a-f:]{0,39}\d)(?:[\da-f]{0,4}:){2,7}[\da-f]{1,4}(?![\w.])`;

const UNIT = anyOf(`bytes? [kmgtp]i?b(?:ps)? b [nµm]?s secs? (?:milli)?seconds? mins? minutes? hours? days?`);
const AMOUNT = String.raw`\d[\d.,]{0,24} ?${UNIT}(?:/s)?(?![\p{L}\d_-])`;
/** Some programs repeat a size in a larger unit, but only when it is large enough. */
const SIZE = String.raw`${AMOUNT}(?: \(${AMOUNT}\))?`;

const WEEKDAY = anyOf('mon tue wed thu fri sat sun');
const MONTH = anyOf('jan feb mar apr may jun jul aug sep oct nov dec');
const DATE = String.raw`(?:${WEEKDAY},? )?(?:${MONTH} {1,2}\d\d?|\d\d? ${MONTH})(?= \d)`;

const JOINED_NAME = String.raw`[\wÀ-ɏ-]+(?:[.@/\\][\wÀ-ɏ-]+)+(?::\d+)?|localhost(?::\d+)?(?![\w-])`;

/** A part can begin only where a word does, so no word is scanned more than once for each kind of part. */
const PART = new RegExp(
  String.raw`(?<![\wÀ-ɏ.@/\\~-])(?:${[LINK, ROOTED_PATH, SIGNED_ID, UUID, IPV6_OR_MAC, SIZE, DATE].join('|')}|(${JOINED_NAME}))`,
  'giu',
);

// Dots also join the names of classes, settings and tables, which tell messages apart. So a name is a host or a
// file only if it ends like one. Many country codes are also words or extensions, such as `id` and `py`.
const DOMAIN = anyOf(`com net org edu gov mil biz io ai co dev tv xyz local localdomain internal lan example
  ar au be br ca ch cn cz de dk es eu fi fr hk hu il jp kr mx nl nz pt ro ru se sg tr tw ua uk us vn za`);
const SUBDOMAIN_ONLY = anyOf('app cloud info me in it pl no at svc corp');
const DATA_OR_PROGRAM = anyOf('log txt tmp dat bak csv pdf jpe?g png zip tar gz jar exe dll');
const HOST_OR_FILE = new RegExp(
  [
    String.raw`\.${DOMAIN}(?:$|/)`,
    String.raw`\.[\w-]+\.${SUBDOMAIN_ONLY}(?:$|/)`,
    String.raw`\.${DATA_OR_PROGRAM}$`,
    String.raw`[/\\][\w-]+(?:\.[\w-]+)+$`,
    String.raw`@[\w-]+\.[a-z]`,
    String.raw`:\d+$|^localhost$`,
  ].join('|'),
  'i',
);

/** Every part has one of these, and many titles have none. */
const MAY_HAVE_PART = /[\d/\\]|[.:]\w|localhost/i;

/**
 * Puts a zero in place of each link, host name, path, address, signed id, date and amount with its unit. Those
 * vary between repeats of one message as its numbers do, so whoever ignores numbers then ignores them too.
 */
export function maskVaryingParts(message: string): string {
  if (!MAY_HAVE_PART.test(message)) return message;
  return message.replace(PART, (part, name?: string) => (!name || HOST_OR_FILE.test(name) ? '0' : part));
}
