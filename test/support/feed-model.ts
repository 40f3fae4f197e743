interface ModelCard {
  agent: number;
  group: string;
  title: string;
  category: string;
  priority: string;
  type: string;
  tags: string[];
  occurrences: number;
  read: boolean;
  state: 'open' | 'snoozed' | 'archived';
}

/** Asks are one row when two or more agents say the very same thing. */
function rowsOf(cards: ModelCard[]) {
  const asks = cards.filter(({ category }) => category === 'attention');
  const isShared = (ask: ModelCard) =>
    asks.some(({ title, agent }) => title === ask.title && agent !== ask.agent);
  return new Set(asks.map((ask) => (isShared(ask) ? ask.title : ask))).size;
}

/** The feed's rules at their plainest. It shares no code with the server. */
export class FeedModel {
  /** In the order they were opened. */
  readonly cards: ModelCard[] = [];
  readonly #usedKeys = new Set<string>();

  #live(agent: number, group: string) {
    return this.cards.find(
      (card) => card.agent === agent && card.group === group && card.state !== 'archived',
    );
  }

  fire(agent: number, { group_key, tags, ...words }, idempotencyKey?: string) {
    if (idempotencyKey && this.#usedKeys.has(`${agent} ${idempotencyKey}`)) return;
    this.#usedKeys.add(`${agent} ${idempotencyKey}`);

    const group = group_key ? `key ${group_key}` : `title ${words.title.replace(/\d/g, '')}`;
    let card = this.#live(agent, group);
    if (!card) this.cards.push((card = { agent, group, tags: [], occurrences: 0 } as ModelCard));
    Object.assign(card, words, {
      tags: tags ?? card.tags,
      occurrences: card.occurrences + 1,
      read: false,
      state: 'open',
    });
  }

  resolve(agent: number, groupKey: string) {
    const card = this.#live(agent, `key ${groupKey}`);
    if (card) this.triage(card, 'archive');
  }

  /** Returns the status that the server should give. */
  triage(card: ModelCard, action: string): number {
    if (card.state === 'archived' && action === 'snooze') return 409;
    if (card.state === 'archived' && action === 'unarchive') {
      if (this.#live(card.agent, card.group)) return 409;
      card.state = 'open';
    }
    if (action === 'read' || action === 'archive') card.read = true;
    if (action === 'unread') card.read = false;
    if (action === 'archive') card.state = 'archived';
    if (action === 'snooze') card.state = 'snoozed';
    if (action === 'wake' && card.state === 'snoozed') card.state = 'open';
    return 200;
  }

  facets(state: string) {
    const cards = this.cards.filter((card) => card.state === state);
    const tally = (values: string[]) =>
      Object.fromEntries(values.map((value) => [value, values.filter((other) => other === value).length]));
    const count = (category?: string, onlyUnread = false) =>
      cards.filter((card) => card.category === (category ?? card.category) && !(onlyUnread && card.read))
        .length;
    return {
      types: tally(cards.map(({ type }) => type)),
      priorities: tally(cards.map(({ priority }) => priority)),
      tags: tally(cards.flatMap(({ tags }) => [...new Set(tags.map((tag) => tag.toLowerCase()))])),
      counts: {
        total: count(),
        unread: count(undefined, true),
        attention: count('attention'),
        attention_unread: count('attention', true),
        attention_rows: state === 'open' ? rowsOf(cards) : count('attention'),
        activity: count('activity'),
        activity_unread: count('activity', true),
      },
    };
  }
}
