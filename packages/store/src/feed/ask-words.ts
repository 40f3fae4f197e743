import { spaceUnspacedRuns } from './fingerprint.ts';

// A wrong fold hides a question, and a missed one only shows it twice. So every word and number of an ask
// counts, unless the words around it show that it is a time or a running count. Group ids are made from the
// result and stored, so a change here needs a way to find the cards that are open.

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const LINK = String.raw`(?:[a-z][a-z0-9+.-]{0,30}://|www\.)[!-~]+`;
const ROOTED_PATH = String.raw`(?<![\p{L}\p{N}])[.~]{0,2}/[\p{L}\p{M}\p{N}_.*~/-]*|(?<=\s)[.~*]{1,2}(?=[\s?\x60"])`;
const SIGN = String.raw`(?:[#!]|(?<![\p{L}\p{N}])[-+−.])(?=[\p{N}\p{Sc}])`;
const LETTERS = String.raw`[\p{L}\p{N}\p{Sc}][\p{L}\p{M}\p{N}\p{Sc}]*`;
const WORD = String.raw`(?:${SIGN})?${LETTERS}(?:(?:[-_./]|(?<=\d)[,:](?=\d))${LETTERS})*(?:%|\+\+|#(?!\d))?`;
const COMPARISON = '(?<![-=])[<>≤≥≠]=?|!=';
const CLAUSE_END = String.raw`[,.:;!?()[\]|·–—、。\n]|(?<= )-(?= )`;
const TOKEN = new RegExp(`(${LINK}|${ROOTED_PATH})|(${WORD}|${COMPARISON})|${CLAUSE_END}`, 'gu');
const DIGIT = /\p{N}/u;

function withoutClosingPunctuation(link: string): string {
  let end = link.length;
  while (end > 2 && '.,:;!?)]>"`'.includes(link.charAt(end - 1))) end -= 1;
  return link.slice(0, end);
}

/** Every token has a space on both sides, and a comma stands for each end of a clause, also after a `?`. */
function tokenize(text: string): string {
  let tokens = ' , ';
  for (const [token, link, word] of text.matchAll(TOKEN)) {
    if (link) tokens += `${withoutClosingPunctuation(link)} `;
    else if (word) tokens += `${DIGIT.test(word) ? word : word.replace(/[-_./]/g, ' ')} `;
    else tokens += token === '?' ? '? , ' : ', ';
  }
  return `${tokens}, `;
}

// The patterns below match whole tokens of that form, and only a few at a time, which keeps them linear.

const COUNT = String.raw`\p{Nd}{1,9}(?:,\d{3}){0,3}`;
const DECIMAL = String.raw`\d{1,9}(?:[.,]\d{1,3})?`;

const DAY = String.raw`(?:[0-2]?\d|3[01])(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:19|20)\d\d`;
const MONTH = anyOf(`january february march april june july august september october november december
  jan feb mar apr jun jul aug sep sept oct nov dec`);
const WEEKDAY = anyOf('monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow');
const SHORT_WEEKDAY = anyOf('mon tue tues wed thu thur thurs fri sat sun');
const BEFORE_DATE = anyOf(`on by since until from before after due for of ${WEEKDAY} ${SHORT_WEEKDAY}`);
const CLOCK = String.raw`(?:[01]?\d|2[0-4]):[0-5]\d(?::[0-5]\d(?:[.,]\d{1,9})?)?(?:z|-\d\d:?\d\d)?`;
const dateIn = (month: string): string =>
  `(?:${DAY} (?:of )?${month}|${month} ${DAY})(?: ${YEAR}| , ${YEAR}(?= [,?]| at))?`;

const DATE_OR_TIME = [
  dateIn(MONTH),
  // In "Order 12 may ship", the number is no day.
  `(?<= ${BEFORE_DATE} (?:, )?)${dateIn('may')}`,
  String.raw`${YEAR}[-/]\d\d[-/]\d\d(?:t${CLOCK})?|\d\d?/\d\d?/${YEAR}|\d\d\.\d\d\.${YEAR}`,
  String.raw`(?:${YEAR} [年년] )?\d\d? [月월] \d\d?(?= [日号일])`,
  String.raw`(?:${CLOCK}|1?\d) ?[ap] ?m|${CLOCK}`,
].join('|');

const TIME_UNIT = anyOf('ms s secs? seconds? m mins? minutes? h hrs? hours? d days? weeks?');
const DURATION = `${DECIMAL} ?${TIME_UNIT}(?: ?${DECIMAL} ?${TIME_UNIT}){0,3}`;
const WAITING = anyOf(`waiting waited pending stuck blocked stalled idle silent running failing down offline
  unreachable unanswered overdue elapsed took`);
const ROUGHLY = '(?:(?:over|about|almost|nearly|more than) )?';

/** A number that ends a question, as in "Take it offline for 5 hours?", is what the question is about. */
const NOT_ASKED = '(?! [?])';

/** A duration that has passed or is running out. Any other, as in "Grant access for 30 days?", is the decision. */
const ELAPSED_TIME = [
  `(?<= (?:${WAITING}|(?:out|failed|expired) after|(?:expires?|expiring|due|out) in|the (?:last|past)) ${ROUGHLY})${DURATION}${NOT_ASKED}`,
  `(?<= (?:${WAITING}|been|no) (?:[^ ,]{1,30} ){0,3}(?:for|after|in) ${ROUGHLY})(?<! to (?:[^ ,]{1,30} ){1,4})${DURATION}${NOT_ASKED}`,
  `${DURATION}(?= ${anyOf('ago elapsed left remaining overdue late')} | so far )`,
].join('|');

const VERB_ENDING_IN_S = anyOf('is was has does needs requires awaits wants fails keeps remains stays');
const MONEY = anyOf('dollars euros pounds cents francs rupees pesos credits');
const PLURAL = String.raw`(?!${VERB_ENDING_IN_S} )\p{L}{2,30}s`;
const THINGS = String.raw`(?!${MONEY} )(?:${PLURAL}|(?<= 1 )\p{L}{2,30})`;
const AFTER_NOUN = anyOf(`${VERB_ENDING_IN_S} on in at for with after since because`);
const COUNTED_THINGS = String.raw`more|(?:(?!${AFTER_NOUN} )\p{L}{1,30} ){0,3}${PLURAL}`;
const ATTEMPT = anyOf('attempt retry try reminder iteration попытка versuch tentative tentativa intento');
const RUN = anyOf('run build сборка запуск');
const DURING = anyOf('in on at during after since');
const WENT_WRONG = anyOf('failed failing broke crashed timed завершилась завершился упала упал');
const OUTCOME = anyOf(`${WAITING} failed queued left remaining done completed? full used free`);
const GAUGE = anyOf('usage disk cpu memory load progress');
const PART_OF_WHOLE = `${COUNT}(?: (?:out )?of |/)${COUNT}`;

const RUNNING_COUNT = [
  // These words are verbs too, and in "Retry 300 failed payments?" the number is the decision.
  `(?<= (?:${ATTEMPT}|${DURING} ${RUN}) )(?:${PART_OF_WHOLE}|${COUNT})(?! (?:${COUNTED_THINGS}) )${NOT_ASKED}`,
  // In "Approve build 41?", the number says which build would be shipped.
  `(?<= ${RUN} )${COUNT}(?= (?:has )?${WENT_WRONG} )`,
  `(?<= attempt )#${COUNT}`,
  String.raw`\d{1,9}(?:st|nd|rd|th)(?= (?:${ATTEMPT}|time) )`,
  `${COUNT}(?= (?:${anyOf('times раза? mal fois veces vezes')}${NOT_ASKED} |次|回(?!線)|번(?! ?(?:째|서버))|ครั้ง))`,
  `(?<= after )${COUNT}(?= (?:failed )?${anyOf('attempts? retry retries try tries failures?')} )`,
  `(?<= (?:,|at|(?:,|at|on) step|${OUTCOME}) )${PART_OF_WHOLE}(?= ,| ${OUTCOME} )`,
  `(?<= (?:,|has|have|with|and) )(?:${PART_OF_WHOLE}|${COUNT})(?= ${THINGS} (?:(?:is|are|has|have|still) ){0,2}(?:${OUTCOME}|needs?|so far) )`,
  // A reference has already named the thing, as in "Approve #12: 3 files".
  String.raw`(?<= [#!]\d{1,9} , )${COUNT}(?= ${anyOf('files? commits? comments? changes? checks? lines?')} )`,
  `${DECIMAL}%(?= ${OUTCOME} )|(?<= ${GAUGE} (?:is |at |is at ))${DECIMAL}%`,
].join('|');

/** In "Restore the backup of 2031-05-04?", the date is the backup's name. */
const NOT_A_NAME = '(?<! of )';

const TIME_OR_COUNT = new RegExp(
  ` (?:${NOT_A_NAME}(?:${SHORT_WEEKDAY} (?:, )?)?(?:${DATE_OR_TIME})${NOT_ASKED}|(?=[\\p{Nd}#])(?:${ELAPSED_TIME}|${RUNNING_COUNT}))(?= )`,
  'gu',
);
const WEEKDAY_OR_CLAUSE_END = new RegExp(` (?:${WEEKDAY}|[,?])(?= )`, 'g');

/** The words by which two asks are the same ask. Names and sums are kept, and times and running counts are not. */
export function askWordsOf(text: string): string {
  const plain = text.normalize('NFKC').toLowerCase().replace(/['’]/g, '');
  const tokens = tokenize(spaceUnspacedRuns(plain));
  const lasting = DIGIT.test(tokens) ? tokens.replace(TIME_OR_COUNT, '') : tokens;
  return lasting.replace(WEEKDAY_OR_CLAUSE_END, '').trim() || plain.replace(/[\s\p{L}\p{N}]/gu, '');
}
