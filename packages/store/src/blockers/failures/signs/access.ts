// The signs that an agent is not let in.
import { CANNOT, CREDENTIAL, gap, IS, pattern, REFUSED } from '../patterns.ts';
import { type Signs, status } from './sign.ts';

const CREDENTIAL_WORDS =
  'token credential creds key keys apikey password secret pat login session auth oauth';

export const credential: Signs = {
  cues: `${CREDENTIAL_WORDS} log logged sign signed locked invalid expired unauthorized eneedauth
      wrongpass publickey badtoken 401`,
  sure: [
    pattern`${CREDENTIAL}["']? (?:(?:for|in|of|on|to|from|that|we|i|you|included|provided|is|has) ${gap(5)})?${IS}${REFUSED}`,
    pattern`(?:expired|invalid|revoked|bad|incorrect|wrong|stale|(?:reject|refus)(?:s|es|ed|ing)|(?:not|n't|no longer) (?:accept|take|recogni[sz]e)s?)[ _]${gap(4)}(?:[a-z_-]{1,30}[_/-])?${CREDENTIAL}`,
    pattern`(?:auth|authentication|authenticating|log ?in|sign-?in)[ _](?:(?:to|with|for|against) ${gap(2)})?${IS}(?:fail[a-z]{0,4}|errors?|required|unsuccessful)`,
    pattern`${CANNOT} (?:authenticate|log ?in(?:to)?|sign ?in(?:to)?)|(?:logged|signed|locked) (?:me |us )?out|must be logged in`,
    /(?:token|key|session|password)_?(?:expired|revoked|invalid)[a-z]{0,9}|account (?:is |has been |was )?locked/,
    /(?:expired|invalid|bad)_?(?:client|access|api|auth|session|authentication)?_?(?:token|key|credentials|password|login)[a-z]{0,9}/,
    /(?:[a-z]{3,12})?auth(?:entication)?(?:error|exception|failed)|unauthenticated|invalid_(?:grant|client)|not_authed|eneedauth|wrongpass/,
    /permission denied \(publickey|using password: yes|re-?authenticat(?:e|ion)|invalid or non-existent authentication/,
    status('401'),
  ],
  likely: [
    /unauthori[sz]ed(?:error|exception)?|(?:log|sign) (?:me |us )?(?:back in|in again)/,
    pattern`(?:needs?|get|issue|send|give me|waiting (?:on|for)) (?:me )?(?:an? )?(?:new|fresh|valid|working) ${gap(3)}(?:[a-z_]{1,30}_)?${CREDENTIAL}`,
  ],
  onTopic: {
    topic:
      /(?<!(?:unexpected|design|duplicate|primary|foreign|cache|sort|partition) )(?:token|keys?)(?! (?:count|limit|budget|usage))|credentials?|creds|password|secret|pat|login/,
    signs: [
      /expired|lapsed|suspended|out of date|(?:end|expiry) date|past its|turn(?:s|ed) (?:it |me |them )?(?:away|down)|(?:as|is) invalid/,
      /fails now|now fails|no longer (?:valid|accept|work|get|know|recogni[sz]e|let|take)[a-z]{0,3}|stopped (?:working|accepting|being accepted)|(?:not|n't) (?:work|let me in)/,
      /(?:been|was|were|is|are|now|got) (?:revoked|disabled|deactivated|deleted|rotated|refused|rejected|changed|reset)/,
      /(?:refus|reject|declin)(?:s|es|ed|ing) (?:it|them|mine|me|every|each|all)|(?:not|n't) (?:accept|recogni[sz]e)[a-z]{0,3}/,
      /(?:unknown|unrecogni[sz]ed) (?:api )?(?:key|token)|signature (?:does not match|mismatch)/,
    ],
  },
};

export const noCredential: Signs = {
  cues: CREDENTIAL_WORDS,
  sure: [
    pattern`${CREDENTIAL}["']? (?:environment variable |env var )?${IS}(?:missing(?! (?:the|a|an|its) )|unset|not (?:set|configured|defined|found)|empty)`,
    pattern`(?:missing|unable to locate) ${gap(2)}(?:[a-z_]{1,30}_)?(?:token|credentials|api.key|password)|nocredentialserror`,
  ],
};

export const permission: Signs = {
  cues: `permission access eacces eperm forbidden authorized allowed denied scope channel privilege rights
      insufficient 403`,
  sure: [
    /(?:permission|access)[ _]?(?:is |was )?denied(?:exception|error)?|eacces|eperm|forbidden(?:error|exception)?|permissionerror/,
    /not (?:authori[sz]ed|permitted|allowed) to|operation not permitted|not accessible by|denied (?:access|to|me)|denies (?:me|us|access)/,
    /missing_scope|not_in_channel|authorization(?:failed|permissionmismatch)|insufficient_?(?:privilege|access|scope)/,
    pattern`(?:no|insufficient|missing|lacks?|lacking|lost|(?:not|n't) have) ${gap(2)}(?:permissions?|access|privileges?|rights)`,
    pattern`(?:permission|access) ${gap(4)}${IS}(?:denied|revoked|refused|restricted)`,
  ],
  likely: [
    status('403'),
    pattern`(?:needs?|grant me|give me) ${gap(2)}(?:access (?:to|on)|permission on)|forbids|denie[ds]|not authori[sz]ed|(?:am|is|are) not (?:allowed|permitted)|i need access`,
  ],
};

export const license: Signs = {
  cues: 'license seats',
  sure: [
    pattern`licen[cs]es? ${gap(3)}${IS}(?:expired|invalid|lapsed|ran out|in use|taken|checked out|checkout failed|not valid)`,
    pattern`(?:expired|invalid|no (?:valid|free)|out of|${CANNOT} check ?out) ${gap(2)}licen[cs]es?|licensed number of users`,
    /licen[cs]e_?(?:expired|error|exception)[a-z]{0,9}|no (?:free )?seats|seats are (?:all )?(?:taken|in use)/,
  ],
};

export const lock: Signs = {
  cues: 'lock lease',
  sure: [
    pattern`(?:${CANNOT}|error) (?:get|take|acquir(?:e|ing)|obtain) ${gap(3)}(?:lock|lease)|(?:lock|lease) ?(?:wait )?timeout(?:error|exception)?`,
    pattern`(?:is|are|still|423) locked|(?:lock|lease)"? ${gap(3)}(?:held|stuck)|(?:stale|stuck|holds|holding) ${gap(3)}(?:lock|lease)`,
  ],
  onTopic: { topic: /lock|lease/, signs: [/holder|held by|locked by|(?:not|never) (?:been )?released/] },
};
