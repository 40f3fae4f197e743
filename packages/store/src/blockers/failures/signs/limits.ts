// The signs that an agent has used up something.
import { gap, IS, pattern } from '../patterns.ts';
import { type Signs, status } from './sign.ts';

const USED_UP =
  '(?:exceeded|consumed|exhausted|reached|hit|used up|spent|depleted|gone|empty|maxed out|(?:ran|run) (?:out|dry)|too low|(?:at )?zero|negative)';
const ALLOWANCE = '(?:quotas?|credits?|budget|balance|allowance|allocation|funds)';
const ALLOWANCE_WORDS = 'quota overquota credit budget balance allowance allocation funds limit cap';
const STORAGE = '(?:disk|volume|drive|partition|file ?system|mount|pvc|storage|share)';

/** Money that has run out. Some services report it as a rate limit, so it is looked for first. */
export const funds: Signs = {
  cues: `${ALLOWANCE_WORDS} insufficient payment`,
  sure: [
    /insufficient[ _]?(?:quota|credits?|balance)|payment required|exceeded your current quota/,
    pattern`(?:credits?|budget|balance|funds|(?:billing|spend|spending|usage|plan|monthly)[ _](?:hard[ _])?(?:limit|cap))[ _]${gap(2)}${IS}${USED_UP}`,
    pattern`(?:out of|no more|used up|used (?:all|the whole)|nothing left (?:of|in)) ${gap(4)}${ALLOWANCE}|no ${gap(1)}${ALLOWANCE} (?:left|remaining)`,
  ],
};

export const quota: Signs = {
  cues: `${ALLOWANCE_WORDS} top topped refill exhausted used spent gone month daily plan billing
      subscription 402`,
  sure: [
    pattern`(?:${ALLOWANCE}|daily limit)"? ${gap(4)}(?:${USED_UP}|full|(?:is|all) in use)|over[ _]?quota|(?:service|storage|resource|user)?quota_?(?:exceeded|exhausted|error)[a-z]{0,9}`,
    pattern`(?:exceed(?:s|ed)|exhausted|hit|reached|over|spent|consumed|has used|burned through) ${gap(4)}(?:quota|allowance|(?:daily|monthly|usage|spending|plan|credit) ${gap(2)}(?:limit|cap))`,
    status('402'),
  ],
  likely: [
    pattern`(?:requires|needs) more credits|please (?:top.up|refill|add (?:credits?|funds))|please (?:raise|increase) ${gap(3)}(?:resource)?(?:quota|allowance)|suspended for insufficient funds`,
    /resource_?exhausted|(?:vcpu|instance|address|daily|resource)?limitexceeded(?:exception)?|(?:vcpu|gpu|seat) limit (?:of|reached|exceeded)|(?:hours|minutes|units|characters) (?:are|is) (?:all )?(?:used up|spent|gone)/,
  ],
  onTopic: {
    topic:
      /quotas?|allowance|allocation|credits|balance|(?:this|the|a|per) month|monthly|daily|plan|billing|subscription|top(?:ped)?.up/,
    signs: [
      /used up|exhausted|depleted|(?:is|are|been|all) spent|(?:ran|run) (?:out|dry)|(?:used|using|consumed|spent) (?:all|every)/,
      /(?:nothing|none|no [a-z]{1,20}) (?:left|remaining)|limit (?:is |was |has been )?(?:reached|exceeded)|(?:reached|hit|at) (?:the|our|its) (?:limit|cap|ceiling)/,
    ],
  },
};

export const rateLimit: Signs = {
  cues: `too toomany rate limit throttled slow retry back cool per second minute hour 429`,
  sure: [
    /too[ _]?many[ _]?requests(?:exception|error)?|rate[ _-]?limited|throttl(?:ed|es|ing)(?:exception|error)?|slowdown:|rate exceeded/,
    /(?:api)?rate_?limit_?(?:error|exception|exceeded|reached)[a-z]{0,9}|ratelimit-[a-z-]{0,20}remaining"?: ?"?0|request_?limit_?exceeded/,
    /(?:is|are|keeps?|due to|because of|started) rate[ -]limiting|limiting (?:me|us|my|our)/,
    pattern`(?:rate|request|pull)[ -]limits? ${gap(4)}(?:${USED_UP}|errors?|resets?)`,
    pattern`(?:hits?|hitting|exceed(?:ed|ing)|reached|over|exhausted|ran into|blocked by|stuck on|waiting (?:on|for)) ${gap(4)}(?:rate|request)[ -]limits?`,
  ],
  likely: [
    status('429'),
    /requested too many times|(?:calls|requests) per (?:second|minute|hour) exceeded/,
    /retry-after|(?:told|tells|telling|asks|asking) (?:me |us )?to (?:retry later|slow down|back off)|too many (?:concurrent requests|calls|queries|downloads|pulls|messages|lookups)/,
    /(?:over|hit|hitting|exceed(?:s|ed|ing)) (?:the|our|its) per.(?:second|minute|hour) (?:cap|limit)/,
    pattern`(?:more|over|exceed(?:s|ed|ing)) ${gap(5)}(?:calls|requests|tokens) (?:per|a) (?:second|minute|hour)`,
  ],
  onTopic: {
    topic: /calls?|calling|requests?|pulls|queries|rate/,
    signs: [/too (?:fast|quickly|often|frequently)|cool.?down|back(?:ed|ing) off/],
  },
};

export const connections: Signs = {
  cues: 'connection clients',
  sure: [
    /too many (?:clients|connections)|connection slots are reserved|max(?:imum)? number of clients|out of connections/,
    pattern`(?:max_connections|connection (?:limit|slots?|pool)) ${gap(2)}(?:${USED_UP}|full|taken|in use)`,
    /no (?:free )?connections? (?:slots|left)|no free connections|(?:at|reached|hit) (?:its )?(?:max_connections|connection limit)/,
  ],
};

export const disk: Signs = {
  cues: 'enospc edquot errno space disk flood inodes byte blocks full filled room 100',
  sure: [
    /enospc|edquot|errno 28|no (?:free |disk |more )?space (?:left|on)|disk ?(?:quota exceeded|pressure|full)|flood.stage/,
    /(?:out of|not enough|insufficient|no) (?:free )?(?:disk(?: space)?|space|inodes)|(?:0|zero) (?:bytes|blocks|inodes) (?:are )?(?:free|left|available)/,
    pattern`${STORAGE} (?!quota)${gap(3)}${IS}(?:full|filled up|at 100%|100%)|(?:full|filled (?:up )?the) ${STORAGE}`,
  ],
  likely: [
    /(?:is|100%|completely) full(?! of)|has filled up|(?:not a byte|no space|no bytes) (?:is )?(?:left|free)|(?:no|out of) room|100% (?:used|on|\/[a-z]{1,20})|at 100%(?<=\/[\w-]{1,40} (?:is )?at 100%)/,
  ],
  onTopic: {
    topic: /df|disk|volume|(?:clear|clean|clean up|empty|free) \/[a-z]{1,30}/,
    signs: [/is at 100%/],
  },
};

export const memory: Signs = {
  cues: 'memory outofmemory oom oomkilled enomem maxmemory',
  sure: [
    /out ?of ?memory(?:error|exception)?|oom(?:[ -]?kill(?:ed|er|s))?|enomem|cannot allocate memory|memoryerror/,
    pattern`(?:at|hit|reached|exceed(?:s|ed)) (?:its )?(?:maxmemory|memory limit)|(?:used all|exhausted) ${gap(4)}memory`,
  ],
};
