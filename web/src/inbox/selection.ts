import { computed, type Ref, shallowRef, watch } from 'vue';
import { may } from '../session/session.ts';
import type { CardList } from './list/card-list.ts';
import { isNarrowed } from './list/query.ts';
import type { Row } from './list/rows.ts';
import { mayActOn } from './permissions.ts';
import { isAmong, type Matching, standsFor } from './triage/matching.ts';

export interface Selection {
  /** Each row as it was when it was picked: it may fire again after it has scrolled out of sight. */
  rows: Readonly<Ref<Row[]>>;
  /** Set when the cards beyond the loaded rows are picked too. */
  matching: Readonly<Ref<Matching | undefined>>;
  isEmpty: Readonly<Ref<boolean>>;
  has(row: Row): boolean;
  add(cards: readonly Row[]): void;
  /** With `asRange`, it picks every row from the last one toggled. */
  toggle(card: Row, asRange?: boolean): void;
  addAll(): void;
  clear(): void;
}

/** Whether the list's rows stand for every card that matches. A filtered row stands only for its loaded cards. */
export const showsAll = ({ isComplete, skipped, query }: CardList): boolean =>
  isComplete.value && (skipped.value.size === 0 || !isNarrowed(query));

/** A row on which the person may not act is never selected. */
export function useSelection(list: Readonly<Ref<CardList>>, shown: Readonly<Ref<Row[]>>): Selection {
  const cards = shallowRef(new Map<string, Row>());
  const matching = shallowRef<Matching>();
  let anchor: string | undefined;

  const has = (row: Row): boolean =>
    matching.value ? mayActOn(row) && isAmong(matching.value, row) : cards.value.has(row.id);

  function changeExceptions(change: (except: readonly Row[]) => Row[]): void {
    if (matching.value) matching.value = { ...matching.value, except: change(matching.value.except) };
  }

  function add(rows: readonly Row[]): void {
    const more = rows.filter(mayActOn);
    cards.value = new Map([...more.map((card) => [card.id, card] as const), ...cards.value]);
    changeExceptions((except) => except.filter((unticked) => !more.some((row) => standsFor(unticked, row))));
  }

  function remove(row: Row): void {
    cards.value = new Map([...cards.value].filter(([id]) => id !== row.id));
    changeExceptions((except) => [...except, row]);
    if (matching.value && showsAll(list.value) && !shown.value.some(has)) clear();
  }

  function toggle(card: Row, asRange = false): void {
    const rows = shown.value;
    const ends = [anchor, card.id].map((id) => rows.findIndex((row) => row.id === id));
    anchor = card.id;
    if (asRange && !ends.includes(-1)) add(rows.slice(Math.min(...ends), Math.max(...ends) + 1));
    else if (has(card)) remove(card);
    else add([card]);
  }

  function addAll(): void {
    const { version, query } = list.value;
    if (!may('responder', query.filter.fleet)) return;
    add(shown.value);
    if (!showsAll(list.value) && version > 0 && shown.value.length > 0)
      matching.value = { list: list.value, version, except: [] };
  }

  function clear(): void {
    cards.value = new Map();
    matching.value = anchor = undefined;
  }

  watch(list, clear);
  return {
    rows: computed(() => [...cards.value.values()]),
    matching,
    isEmpty: computed(() => cards.value.size === 0 && !matching.value),
    has,
    add,
    toggle,
    addAll,
    clear,
  };
}
