import type { Database, Transaction } from '../../database.ts';
import { raw, type Rows, select, setLocally, sql, type Sql } from '../../sql.ts';
import { BLOCK_SIZE } from './bitmaps.ts';
import { blocksToMerge, type CheckedBlock } from './merges.ts';
import { deleteBlocks, insertBlock, markLiveCards } from './write-blocks.ts';

const BLOCKS_PER_CHECK = 16;

/** The advisory lock under which blocks are written. */
export const BLOCKS_LOCK: Sql = sql`'card_blocks'::regclass::oid::bigint`;

const WHILE_WRITING = {
  idle_in_transaction_session_timeout: '8s',
  jit: 'off',
  // Force index lookups, because a table's statistics may date from when it was empty.
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  // A block that a crash loses is written again.
  synchronous_commit: 'off',
};

/** What a worker remembers between its steps. Losing it only repeats some checks. */
export interface BlockProgress {
  /** A round of checks goes from the newest block to the oldest. This one goes on from here. */
  checkFrom?: number;
  /** The feed's version when the latest round began. */
  roundVersion?: number;
  /** The feed's version at the latest step. */
  stepVersion?: number;
}

const NO_VERSION_ABOVE = Number.MAX_SAFE_INTEGER;

/** How far the blocks have come, and how many cards are past that, up to two blocks' worth. */
function currentState(): Rows<{ version: number; indexed: number; waiting: number }> {
  return sql`
    SELECT version, indexed,
      (SELECT count(*) FROM (SELECT FROM cards WHERE version > indexed ORDER BY version LIMIT ${2 * BLOCK_SIZE}) c) AS waiting
    FROM clocks, (SELECT coalesce(max(last_version), 0) AS indexed FROM card_blocks) blocks WHERE name = 'feed'`;
}

function blocksUpTo(version: number): Rows<CheckedBlock> {
  return sql`
    SELECT first_version, last_version, live_count,
      (SELECT count(*) FROM cards WHERE version BETWEEN first_version AND last_version) AS count
    FROM card_blocks WHERE last_version <= ${version} ORDER BY last_version DESC LIMIT ${BLOCKS_PER_CHECK}`;
}

function oneIncomplete(): Rows<Pick<CheckedBlock, 'first_version' | 'last_version'>> {
  return sql`SELECT first_version, last_version FROM card_blocks WHERE NOT (has_owners AND has_times) LIMIT 1`;
}

/** Writes again a block in which an older worker left out the owners or the times. Returns whether there was one. */
async function completeBlock(tx: Transaction): Promise<boolean> {
  const [[block]] = await select(tx, oneIncomplete());
  if (!block) return false;
  const { first_version, last_version } = block;
  for (const write of [...deleteBlocks([last_version]), insertBlock(first_version, last_version)])
    await tx.$executeRaw(write);
  return true;
}

const idsOf = (blocks: readonly CheckedBlock[]): number[] => blocks.map(({ last_version }) => last_version);

/** Checks some blocks for cards that have left them, and returns where to go on from, if anywhere. */
async function checkBlocks(tx: Transaction, from: number): Promise<number | undefined> {
  const [blocks] = await select(tx, blocksUpTo(from));
  const held = blocks.filter(({ count }) => count > 0);
  const merged = blocksToMerge(held);
  const gone = [...blocks.filter(({ count }) => count === 0), ...merged];
  const shrunk = held.filter((block) => block.count < block.live_count && !merged.includes(block));
  const [newest, oldest] = [merged[0], merged.at(-1)];

  const writes: Sql[] = gone.length > 0 ? deleteBlocks(idsOf(gone)) : [];
  if (newest && oldest) writes.push(insertBlock(oldest.first_version, newest.last_version));
  if (shrunk.length > 0) writes.push(markLiveCards(idsOf(shrunk)));
  for (const write of writes) await tx.$executeRaw(write);

  // After a merge, the same blocks may allow another. Checks overlap by a block, so that any two neighbours meet.
  return blocks[newest ? 0 : BLOCKS_PER_CHECK - 1]?.last_version;
}

async function takeStep(tx: Transaction, progress: BlockProgress): Promise<boolean> {
  const [[state]] = await select(tx, currentState());
  if (!state) return false;
  const { version, indexed, waiting } = state;
  if (waiting >= BLOCK_SIZE) await tx.$executeRaw(insertBlock(indexed + 1, NO_VERSION_ABOVE));

  // Most changes are to recent cards, so the newest blocks do not wait for the next round.
  if (progress.checkFrom !== undefined && progress.stepVersion !== version)
    await checkBlocks(tx, NO_VERSION_ABOVE);
  progress.stepVersion = version;

  if (progress.checkFrom === undefined && progress.roundVersion !== version)
    Object.assign(progress, { checkFrom: NO_VERSION_ABOVE, roundVersion: version });
  if (progress.checkFrom !== undefined) progress.checkFrom = await checkBlocks(tx, progress.checkFrom);
  return (await completeBlock(tx)) || waiting === 2 * BLOCK_SIZE;
}

/**
 * Adds a block if enough cards have changed to fill one, and checks a few others. It returns true if another block
 * can be written. One worker does this at a time, and it takes none of the feed's locks.
 */
export function updateBlocks(db: Database, progress: BlockProgress): Promise<boolean> {
  return db.$transaction(async (tx) => {
    const [lock] = await tx.$queryRaw<{ is_held: boolean }[]>`
      SELECT pg_try_advisory_xact_lock(${BLOCKS_LOCK}) AS is_held, ${raw(setLocally(WHILE_WRITING))}`;
    return lock?.is_held ? takeStep(tx, progress) : false;
  });
}
