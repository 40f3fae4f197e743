import {
  type Card,
  type Match,
  matcherOf,
  MAX_PREVIEWED_CARDS,
  MAX_UNDOABLE,
  type Rule,
  type RulePreview,
  type Undo,
} from '@agent-center/contracts';
import { afterRuleAdded, Rulebook } from '@agent-center/contracts/lifecycle';
import { changeCards, type Database, listCards, listLockedRules, loadRulebook } from '@agent-center/store';
import { CHUNK } from '../triage/triage.ts';
import { undoOf } from '../triage/undo.ts';

const SAMPLE = 5;

/** The open cards that may match, newest first. The store cannot filter by a type with `*`, so callers must. */
async function* candidates(db: Database, match: Match): AsyncGenerator<Card[]> {
  const filter = { ...match, type: match.type?.includes('*') ? undefined : match.type };
  let cards: Card[] = [];
  do {
    const after = cards.at(-1);
    cards = await listCards(db, 'all', { ...filter, states: ['open'], order: 'recent', limit: CHUNK, after });
    yield cards;
  } while (cards.length === CHUNK);
}

/** It reads every fleet, so the caller must first limit the match to the reader's. */
export async function previewMatch(db: Database, match: Match): Promise<RulePreview> {
  const matches = matcherOf(match);
  const [locked, now] = [new Rulebook(await listLockedRules(db, match.fleet)), new Date().toISOString()];
  const preview: RulePreview = { count: 0, locked: 0, complete: true, items: [] };
  let tried = 0;
  for await (const cards of candidates(db, match)) {
    if (tried >= MAX_PREVIEWED_CARDS) return { ...preview, complete: cards.length === 0 };
    const found = cards.filter(matches);
    preview.count += found.length;
    preview.locked += found.filter((card) => locked.matching(card, now).length > 0).length;
    preview.items.push(...found.slice(0, SAMPLE - preview.items.length));
    tried += cards.length;
  }
  return preview;
}

/** Gives no `undo` if too many cards changed, or if the rule sets a priority, which an undo does not put back. */
export async function applyToOpenCards(
  db: Database,
  rule: Rule,
): Promise<{ changed: number; undo?: Undo[] }> {
  const matches = matcherOf(rule.match);
  let changed = 0;
  let undo: Undo[] | undefined = rule.action === 'set_priority' ? undefined : [];
  for await (const page of candidates(db, rule.match)) {
    const ids = page.filter(matches).map(({ id }) => id);
    if (ids.length === 0) continue;
    const changes = await changeCards(db, ids, async (cards, feed) => {
      feed.actor = `rule:${rule.name}`;
      const rulebook = await loadRulebook(feed);
      const now = new Date().toISOString();
      return cards.flatMap((card) => {
        // The card may have changed since it was listed, and the rule may have ended or be overridden by a locked one.
        const stillMatches = rulebook.matching(card, now).some(({ id }) => id === rule.id);
        const next = stillMatches ? afterRuleAdded(card, rule, now) : card;
        return next === card ? [] : { before: card, after: feed.draft.put(next) };
      });
    });
    changed += changes.length;
    if (changed > MAX_UNDOABLE) undo = undefined;
    undo?.push(...changes.map(({ before, after }) => undoOf(before, after)));
  }
  return { changed, undo };
}
