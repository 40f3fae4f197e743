// The signs that an agent cannot get through to a host.
import { CANNOT, DOWN, gap, IS, pattern, REFUSED } from '../patterns.ts';
import { type Signs, status } from './sign.ts';

const CERTIFICATE = '(?:certificates?|certs?)';

export const certificate: Signs = {
  cues: 'certificate tls ssl sslerror sslhandshake 509 pkix issuer verify authority',
  sure: [
    pattern`${CERTIFICATE}"? ${gap(5)}(?:${REFUSED}|untrusted|not trusted|self.signed|mismatch|(?:does not|doesn't) match)`,
    pattern`(?:expired|invalid|untrusted|bad|broken|wrong|self.signed|revoked)[ _]${gap(2)}${CERTIFICATE}`,
    pattern`(?:${CERTIFICATE}|tls|ssl)[ _](?:verif[a-z]{1,7}[ _]|validation |handshake |check )?(?:fail[a-z]{0,4}|errors?|problem)`,
    pattern`(?:${CANNOT}|not|n't|no longer) (?:verify|validate|trusts?) ${gap(3)}(?:${CERTIFICATE}|tls)`,
    /x509:|cert_has_expired|err_cert|err_tls_cert|ssl(?:certverification)?error|sslhandshakeexception|pkix path|certificateexpired[a-z]{0,9}/,
    /unable.to.(?:get.local.issuer|verify.(?:the.first|leaf))|unknown authority|no alternative certificate|certificate is valid for/,
  ],
  onTopic: {
    topic: /certificates?|certs?|tls|ssl/,
    signs: [
      pattern`handshakes? (?:with|to) ${gap(1)}fail[a-z]{0,3}|fails the (?:tls|ssl|certificate) (?:check|handshake)`,
      /expired|lapsed|ran out|untrusted|not trusted|self.signed|handshakes? fails?|(?:refus|reject|fail)[a-z]{1,3} the handshake|no longer valid|(?:not|n't) match|altnames|not ?after/,
    ],
  },
};

export const dns: Signs = {
  cues: `enotfound eai nxdomain servfail host unknownhost gaierror resolve name nodename dns record entry
      address nslookup dig`,
  sure: [
    /enotfound|eai_again|nxdomain|servfail|no such host|unknown ?host(?:exception)?|gaierror|name_not_resolved|getaddrinfo failed/,
    /name or service not known|nodename nor servname|failure (?:in name resolution|resolving)|nameresolutionerror|could not translate host name/,
    pattern`${CANNOT} resolve (?:the )?(?:(?:[a-z]{1,12} )?host(?:name)?|address|["']?[a-z0-9-]{1,63}\.[a-z]{2,20})`,
    /(?:not|n't|no longer|stopped|fails to) resolv(?:es?|ing)(?=$|[.,:;!?)]| (?:any ?more|from|in|on|at|for|since|to|an?|this|today|here|after|either)\b| \d)/,
    pattern`(?:dns|name resolution|name lookups?) ${gap(5)}(?:fail[a-z]{0,4}|errors?|broken|gone|missing|deleted|removed|disappeared|vanished)`,
    /no (?:dns|a|address) (?:record|entry)|no address associated/,
  ],
  onTopic: {
    topic: /dns|nslookup|dig|host ?name|name|resolver/,
    signs: [
      pattern`${CANNOT} (?:resolve|look up|be resolved)|resolves to nothing|(?:returns?|finds?|gives?|has) no (?:address|entry|records?)`,
    ],
  },
};

/** A query or a test that takes too long says nothing about whether its host can be reached. */
const TIMED_OUT = pattern`tim(?:ed|es?|ing) out(?<!(?:query|statement|test|job|build|migration|step|script) ${gap(4)}tim[a-z]{1,3} out)`;

export const unreachable: Signs = {
  cues: `connect reconnect brokers enetunreach econnreset etimedout unreachable route time timing communications unavailable gateway
      upstream listening down dead offline switched unresponsive responding reach answer reply talk
      through outage contact overloaded packet hang nothing closed silent dark health unanswered
      readtimeout up alive running 502 503 504 521 522 529`,
  sure: [
    /econn(?:refused|reset)|etimedout|e(?:host|net)unreach|no route to host|i\/o timeout|unreachable|connectexception|nobrokersavailable|serverselectiontimeout[a-z]{0,9}/,
    /connect(?:ion)?[ _]?(?:attempt )?(?:refused|reset|timed out|timeout|failed|failure)(?:error)?|communications link failure/,
    /(?:service|temporarily) ?unavailable|bad gateway|gateway time-?out|no healthy upstream|nothing (?:is )?listen(?:s|ing)/,
    pattern`refus(?:es|ed|ing) (?:[a-z]{1,6} )?connections?|(?:not|stopped) accepting connections|connections? (?:to ${gap(2)})?(?:is |are |was )?refused`,
  ],
  likely: [
    pattern`(?:is|was|be|went|seems?|looks?|appears?|still|been|gone) ${DOWN}(?! (?:to|by|from) | \d)`,
    pattern`${DOWN}(?=$|[?!.,:]| again| since)(?<!\b(?:(?:shut|scaled?|slow|slowed|break|turn|turned|tear|take|narrow|write) ${gap(2)}|(?:it|them|go|goes) )down)`,
    pattern`(?:${CANNOT}|not (?:been able|managed) to) (?:reach|(?:re)?connect|be reached|talk to|get through|(?:open|obtain|establish) (?:a |a new )?connection)`,
    /(?:not|n't|stopped|never|no longer) (?:respond(?:s|ing)?|answer(?:s|ed|ing)?)|no (?:response|answer|reply) from|none could connect/,
    /outage|lost (?:the |my )?(?:connection|contact)|(?:api)?connectionerror|overloaded(?:_error)?|100% packet loss/,
    /(?:context )?deadline.exceeded|(?:connections?|requests?|calls?) (?:just )?hangs?|socket hang up|(?:socket|read)timeout[a-z]{0,9}/,
    /nothing (?:comes back|answers|responds)|(?:go|goes|went) unanswered|port (?:\d{1,5} )?is closed|(?:gone|went) (?:silent|dark)|health ?checks? (?:is |are )?fail[a-z]{0,3}/,
    pattern`connections? to ${gap(1)}${IS}fail(?:s|ed|ing)?|connection ${gap(6)}${CANNOT} be (?:established|opened|made)|^is (?:the )?${gap(1)}[^ ]{1,60} (?:up|alive|running)(?=\?$)`,
    TIMED_OUT,
    status('50[234]|52[129]'),
  ],
};
