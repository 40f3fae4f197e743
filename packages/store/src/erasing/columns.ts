// Every column of text or JSON is in one of these three lists, and columns.test.ts fails for one that is in none.

/**
 * The tables that an erasure changes. It walks each in the order of `key`, and searches `columns`. Those in
 * `derived` are made anew from the others.
 */
export const ERASED_TABLES = {
  cards: {
    key: 'id',
    columns:
      'title body group_key run_id blocked_on type source_app source_link actions tags metadata rule triaged_by',
    derived: 'group_id tag_keys fingerprint cause',
  },
  card_bitmaps: { key: 'value block', columns: 'value' },
  occurrences: { key: 'card_id number', columns: 'payload' },
  runs: { key: 'id', columns: 'run_id name link detail folder branch terminal terminal_link' },
  run_steps: { key: 'run number', columns: 'detail' },
  timeline_entries: { key: 'at id', columns: 'detail by', derived: 'cause' },
  receipts: { key: 'id', columns: 'idempotency_key' },
  group_stamps: { key: 'agent_id group_id', columns: 'group_id ids' },
  set_aside_messages: { key: 'id', columns: 'message reason' },
  signals: { key: 'id', columns: 'kind message note source trigger_key claim payload key words' },
  deliveries: { key: 'signal_id', columns: 'key' },
  emission_receipts: { key: 'id', columns: 'idempotency_key' },
  summary_drafts: { key: 'destination_id', columns: 'draft' },
  addressed_pings: { key: 'id', columns: 'reason' },
  incidents: { key: 'id', columns: 'title reason', derived: 'cause' },
  pings: { key: 'id', columns: 'news detail' },
  audit_log: { key: 'id', columns: 'target detail' },
} as const;

/** Names and settings. Programs and files refer to them, so an erasure only reports that they hold the text. */
export const KEPT_TABLES = {
  agents: { key: 'id', columns: 'name slug' },
  viewers: { key: 'id', columns: 'label' },
  fleet_settings: { key: 'name', columns: 'description' },
  rules: { key: 'id', columns: 'name match' },
  ask_escalations: { key: 'id', columns: 'name match' },
  destinations: { key: 'id', columns: 'name match' },
  channels: { key: 'id', columns: 'name' },
  readers: { key: 'id', columns: 'name' },
} as const;

/** These follow the cards and the signals, in the transactions that change those. */
export const FOLLOWING_COLUMNS = {
  card_texts: 'text',
  facet_counts: 'value',
  folds: 'key',
  noise_rollups: 'key',
};

/**
 * These hold nothing that an agent wrote: only ids, hashes, fixed words, credentials, and the names of people,
 * fleets and channels. Any column named `cause`, `fleet` or `fleets` is of this kind too.
 */
export const COLUMNS_WITHOUT_TEXT = {
  addressed_pings: 'person',
  agent_changes: 'by position',
  agents: 'token_hash binding signing_secret grants plain_slug first_fleet lane',
  ask_escalations: 'min_priority steps repeat created_by',
  audit_log: 'by action',
  blocker_spans: 'key',
  blockers: 'span',
  cards: 'category priority chosen_cause owner escalation escalation_runs',
  clocks: 'name epoch',
  destinations: 'kind url secret min_priority quiet_hours owner digest',
  emission_receipts: 'kept',
  epochs: 'counter id written_in',
  erasures: 'by status progress',
  escalations: 'severity category',
  facet_counts: 'scope state dimension',
  fleet_rollups: 'scope measure',
  fleet_settings: 'name',
  fleets: 'name',
  group_stamps: 'kind',
  handovers: 'change',
  incidents: 'sent',
  managed_things: 'kind id source name secrets',
  merges: 'merged_into earlier',
  noise_rollups: 'kind',
  people: 'subject person',
  pings: 'status',
  readers: 'owner channels',
  receipts: 'result',
  rollup_progress: 'last_fleet',
  rules: 'action priority created_by',
  run_steps: 'kind state',
  runs: 'state reported_state',
  scrub_salt: 'salt',
  seen_cards: 'reader',
  seen_positions: 'reader',
  sent_steps: 'run',
  sessions: 'token_hash person viewer_token_hash',
  sign_in_failures: 'client',
  signals: 'type severity priority status changed_by',
  span_trees: 'trace_id tree',
  throttles: 'scope subject unit',
  timeline_entries: 'kind',
  vapid_keys: 'public_key private_key',
  viewers: 'roles token_hash',
};

export const SEARCHED_TABLES = { ...ERASED_TABLES, ...KEPT_TABLES };
export type SearchedTable = keyof typeof SEARCHED_TABLES;

export const keyOf = (table: SearchedTable): string[] => SEARCHED_TABLES[table].key.split(' ');
export const columnsOf = (table: SearchedTable): string[] => SEARCHED_TABLES[table].columns.split(' ');
