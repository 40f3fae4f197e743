import { anyOf, CANNOT, CREDENTIAL, DOWN, gap, IS, pattern } from './patterns.ts';
import type { FailureSort } from './sorts.ts';

/** An HTTP status, as opposed to "PR #401", "order 503" or "$429". */
function status(codes: string): RegExp {
  const notAfter = String.raw`(?<![#$€£/.,-]|(?:pr|issue|order|ticket|invoice|run|job|build|line|row|batch|id|step|room) )`;
  const notBefore = String.raw`(?![.,-]\d|%| (?:rows|files|items|records|users|ms|seconds|minutes|tests|pages|[kmg]b)\b)`;
  return pattern`(?:http|e)?(?=${codes})${notAfter}(?:${codes})(?:s|'s)?${notBefore}`;
}

const CERTIFICATE = '(?:certificates?|certs?)';
const STORAGE = '(?:disk|volume|drive|partition|file ?system|mount|pvc|storage|share)';
const ALLOWANCE = '(?:quotas?|credits?|budget|balance|allowance|minutes|funds)';
const USED_UP =
  '(?:exceeded|exhausted|reached|hit|used up|spent|depleted|gone|empty|maxed out|(?:ran|run) out|too low|(?:at )?zero)';
const REFUSED =
  "(?:expired|invalid|revoked|rejected|refused|denied|disabled|deactivated|lapsed|stale|dead|wrong|incorrect|bad|not (?:valid|accepted|working|recogni[sz]ed)|isn't (?:valid|accepted|working)|no longer (?:valid|works?|working|accepted|authenticates)|stopped working|(?:does not|doesn't|do not|don't) work)";

/**
 * The signs of each sort, in lower case. An ask often shows several, as in "Cannot connect: certificate has
 * expired" or "403: rate limit exceeded", so the more telling signs come first and the first to match decides.
 */
const TABLE: [FailureSort, RegExp[]][] = [
  [
    'disk',
    [
      /enospc|edquot|no (?:free |disk |more )?space (?:left|on)|disk ?(?:quota exceeded|pressure|full)/,
      /(?:out of|not enough|insufficient|no) (?:free )?(?:disk(?: space)?|space|inodes)|(?:0|zero) bytes (?:free|left|available)/,
      pattern`${STORAGE} ${gap(3)}${IS}(?:full|filled up|at 100%|100%)`,
      pattern`(?:is|are|100%|completely) full|(?:has|have) filled up|full ${STORAGE}|no room (?:left )?on`,
    ],
  ],
  [
    'memory',
    [/out ?of ?memory(?:error)?|oom(?:[ -]?kill(?:ed|er))?|enomem|cannot allocate memory|memoryerror/],
  ],
  [
    'certificate',
    [
      pattern`${CERTIFICATE}"? ${gap(4)}(?:${REFUSED}|untrusted|not trusted|self.signed|mismatch|(?:does not|doesn't) match)`,
      pattern`(?:expired|invalid|untrusted|bad|self.signed|revoked) ${gap(2)}${CERTIFICATE}`,
      pattern`(?:${CERTIFICATE}|tls|ssl)[ _](?:verif[a-z]{1,7}[ _]|validation |handshake |check )?(?:fail[a-z]{0,4}|errors?|problem)`,
      /x509:|cert_has_expired|err_cert_|err_tls_cert|ssl(?:certverification)?error|sslhandshakeexception|pkix path/,
      /unable.to.(?:get.local.issuer|verify.(?:the.first|leaf))|signed by unknown authority/,
    ],
  ],
  [
    'dns',
    [
      /enotfound|eai_again|nxdomain|servfail|no such host|unknown ?host(?:exception)?|gaierror|name_not_resolved/,
      /name or service not known|nodename nor servname|failure in name resolution|nameresolutionerror|could not translate host name/,
      pattern`${CANNOT} resolve (?:the )?(?:host(?:name)?|["']?[a-z0-9-]{1,63}\.[a-z]{2,20})`,
      /(?:not|n't|no longer|stopped|fails to) resolv(?:es?|ing)(?=$|[.,:;!?)]| (?:any ?more|from|in|on|at|for|since)\b)/,
      pattern`(?:dns|name resolution) ${gap(4)}(?:fail[a-z]{0,4}|errors?|broken|gone|missing)`,
    ],
  ],
  [
    'connections',
    [
      /too many (?:clients|connections)|connection slots are reserved|max(?:imum)? number of clients|out of connections/,
      pattern`(?:max_connections|connection (?:limit|slots|pool)) ${gap(2)}${USED_UP}`,
    ],
  ],
  [
    'license',
    [
      pattern`licen[cs]es? ${gap(2)}${IS}(?:expired|invalid|lapsed|in use|checkout failed|not valid)`,
      pattern`(?:expired|invalid|no (?:valid|free)|out of) ${gap(1)}licen[cs]es?|licensed number of users`,
    ],
  ],
  [
    'quota',
    [
      /insufficient[ _](?:quota|credits?|funds|balance)|payment required|exceeded your current quota/,
      pattern`(?:credits?|budget|balance|funds|(?:billing|spend|spending|usage|plan|monthly)[ _](?:hard[ _])?(?:limit|cap))[ _]${gap(2)}${IS}${USED_UP}`,
      pattern`(?:out of|no more|used up|used all) ${gap(3)}${ALLOWANCE}|no ${gap(1)}${ALLOWANCE} (?:left|remaining)`,
    ],
  ],
  [
    'rate-limit',
    [
      /too ?many ?requests(?:exception|error)?|rate[ _-]?limited|throttl(?:ed|es|ing|ingexception)|slowdown:|rate exceeded/,
      /rate_?limit_?(?:error|exceeded|reached)[a-z]{0,9}|ratelimit-remaining"?: ?"?0|request_?limit_?exceeded|(?:is|are|keeps?) rate[ -]limiting/,
      pattern`(?:rate|request)[ -]limits? ${gap(3)}(?:${USED_UP}|errors?|resets?)`,
      pattern`(?:hit|hits|hitting|exceeded|reached|over|exhausted|ran into|blocked by|stuck on|waiting (?:on|for)) ${gap(4)}(?:rate|request)[ -]limits?`,
    ],
  ],
  [
    'quota',
    [
      pattern`(?:${ALLOWANCE}|daily limit)"? ${gap(4)}${USED_UP}|over[ _]?quota|quota_?exceeded[a-z]{0,9}|resource_?exhausted`,
      pattern`(?:exceeded|exhausted|hit|reached|over) ${gap(4)}(?:quota|allowance|(?:daily|monthly|usage|spending|plan) ${gap(2)}(?:limit|cap))`,
      status('402'),
    ],
  ],
  [
    'credential',
    [
      pattern`${CREDENTIAL}["']? (?:(?:for|in|of|on|to|from|that|we|i|you|included|provided) ${gap(4)})?${IS}${REFUSED}`,
      pattern`(?:expired|invalid|revoked|bad|incorrect|wrong|stale|rejected|rejects|rejecting|refused|refuses|refusing|not accept|no longer accepts)[ _]${gap(3)}(?:[a-z_-]{1,30}[_-])?${CREDENTIAL}`,
      pattern`(?:auth|authentication|authenticating|log ?in|sign-?in)[ _](?:(?:to|with|for|against) ${gap(2)})?${IS}(?:fail[a-z]{0,4}|errors?|required)`,
      pattern`${CANNOT} (?:authenticate|log ?in(?:to)?|sign ?in(?:to)?)|(?:logged|signed|locked) (?:me |us )?out|must be logged in`,
      /(?:token|key|session)_?(?:expired|revoked|invalid)[a-z]{0,9}|(?:expired|invalid)(?:client|access|api|auth)?(?:token|key|credentials)[a-z]{0,9}/,
      /[a-z]{0,20}authentication(?:error|exception|failed)|unauthenticated|invalid_(?:grant|client)|not_authed|eneedauth|wrongpass/,
      /permission denied \(publickey|using password: yes|re-?authenticat(?:e|ion)/,
      status('401'),
    ],
  ],
  [
    'no-credential',
    [
      pattern`${CREDENTIAL}["']? (?:environment variable |env var )?${IS}(?:missing|unset|not (?:set|configured|defined|found)|empty)`,
      pattern`(?:missing|unable to locate) ${gap(2)}(?:[a-z_]{1,30}_)?(?:token|credentials|api.key|password)|nocredentialserror`,
    ],
  ],
  [
    'permission',
    [
      /(?:permission|access)[ _]?(?:is |was )?denied(?:exception)?|eacces|eperm|forbidden|permissionerror|missing_scope|not_in_channel/,
      /not (?:authori[sz]ed|permitted|allowed) to|operation not permitted|not accessible by|denied (?:access|to|me)|authorizationfailed/,
      pattern`(?:no|insufficient|missing|lacks?|lacking|lost|(?:not|n't) have) ${gap(2)}(?:permissions?|access|privileges?|rights)`,
      pattern`(?:permission|access) ${gap(4)}${IS}(?:denied|revoked|refused)`,
    ],
  ],
  [
    'lock',
    [
      pattern`(?:${CANNOT}|error) (?:get|acquir(?:e|ing)|obtain) ${gap(3)}lock|lock wait timeout|(?:stale|stuck) ${gap(2)}lock`,
      pattern`(?:is|are|still) locked|lock ${gap(3)}(?:held|stuck)`,
    ],
  ],
  [
    'unreachable',
    [
      /econn(?:refused|reset)|etimedout|e(?:host|net)unreach|no route to host|i\/o timeout|unreachable/,
      /connect(?:ion)?[ _]?(?:refused|reset|timed out|timeout|failed|failure)(?:error)?|(?:service|temporarily) ?unavailable|bad gateway|gateway time-?out/,
      /refus(?:es|ed|ing) (?:[a-z]{1,6} )?connections?|not accepting connections/,
    ],
  ],

  // What follows has other meanings too, so it counts only when nothing above does.
  ['rate-limit', [status('429')]],
  [
    'credential',
    [/unauthori[sz]ed/, pattern`needs? (?:an? )?(?:new|fresh|valid|working) ${gap(3)}${CREDENTIAL}`],
  ],
  ['permission', [status('403'), pattern`(?:needs?|grant me) ${gap(2)}(?:access|permission) (?:to|on)`]],
  [
    'unreachable',
    [
      pattern`(?:is|are|was|be|went|seems?|looks?|appears?|still|been|gone) ${DOWN}(?! (?:to|by|from) | \d)|${DOWN}(?=$|[?!.,:]| again| since)(?<!(?:shut|scale|scaled|slow|slowed|break|turn|turned|tear|take|it|them|go|narrow|write) down)`,
      pattern`${CANNOT} (?:reach|connect|be reached|talk to)|none could connect|(?:not|n't|stopped|never) (?:respond(?:s|ing)?|answer(?:s|ing)?)`,
      /outage|no (?:response|answer) from|lost (?:the |my )?connection|tim(?:ed|es|ing) out|(?:api)?connectionerror|overloaded(?:_error)?/,
      status('50[234]|529'),
    ],
  ],
];

export const SIGNS = TABLE.map(([sort, signs]) => ({ sort, sign: anyOf(signs) }));

/** Finds a sign of any sort in one pass, which is all that most asks cost. */
export const ANY_SIGN = anyOf(TABLE.flatMap(([, signs]) => signs));
