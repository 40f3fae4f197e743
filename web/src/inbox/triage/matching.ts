import type { BulkFilter } from '@agent-center/contracts';
import type { CardList } from '../list/card-list.ts';
import { isBlockerRow, type Row } from '../list/rows.ts';

/** Every card of a list, loaded or not, as of one version of the feed. */
export interface Matching {
  list: CardList;
  version: number;
  /** The rows that were unticked afterwards. */
  except: readonly Row[];
}

/** A blocker's row stands for all the cards of its cause. */
export const standsFor = (row: Row, other: Row): boolean =>
  isBlockerRow(row) ? row.cause === other.cause : row.id === other.id;

export const isAmong = ({ except }: Matching, row: Row): boolean =>
  !except.some((unticked) => standsFor(unticked, row));

export function filterOf({ list, except }: Matching): BulkFilter {
  if (except.length === 0) return list.query.filter;
  return {
    ...list.query.filter,
    except_ids: except.filter((row) => !isBlockerRow(row)).map(({ id }) => id),
    except_causes: except.filter(isBlockerRow).map(({ cause }) => cause),
  };
}
