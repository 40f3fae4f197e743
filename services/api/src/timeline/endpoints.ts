import {
  isCause,
  line,
  MAX_NOTE_LENGTH,
  MAX_NOTES,
  type Page,
  routes,
  type TimelineEntry,
} from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import { Scrub } from '@agent-center/secrets/scrubber';
import {
  addBlockerNote,
  addCardNote,
  findBlocker,
  fleetsWaitingOn,
  narrowed,
  type NoteOutcome,
  readBlockerTimeline,
  readCardTimeline,
  type TimelineOrder,
  type TimelinePage,
} from '@agent-center/store';
import { z } from 'zod';
import { requireRoleOver } from '../access/require-role.ts';
import { noSuchBlocker, requireBlockerToChange } from '../blockers/require-blocker.ts';
import type { ApiContext } from '../context.ts';
import { noSuchCard } from '../feed/card-page.ts';
import { CursorTime, positionIn, writeCursor } from '../paging.ts';
import { checkPeriod } from '../period.ts';

const NoteText = line(MAX_NOTE_LENGTH);
const BlockerPosition = z.strictObject({ at: CursorTime, id: z.int() });
const CardPosition = BlockerPosition.extend({ fires: z.int().min(0) });

function pageOf({ items, next }: TimelinePage, order: TimelineOrder): Page<TimelineEntry> {
  return { items, next_cursor: next ? writeCursor([order, next]) : null };
}

function replyTo(
  outcome: NoteOutcome,
  scrub: Scrub,
): { status: 200 | 201; body: TimelineEntry & { warnings?: string[] } } {
  if (outcome.result === 'full')
    throw new Problem(
      'conflict',
      `It has ${MAX_NOTES} notes, which is the most it can have. Go on in its linked tool.`,
    );
  return {
    status: outcome.result === 'added' ? 201 : 200,
    body: { ...outcome.entry, warnings: scrub.warnings() },
  };
}

export function timelineEndpoints({ on, db, scrubber }: ApiContext): Endpoint[] {
  return [
    on(routes.getTimeline, async ({ caller, params, query }) => {
      checkPeriod(query);
      const after = positionIn(CardPosition, query);
      const page = await readCardTimeline(db, caller.grant, params.id, { ...query, after });
      if (!page) throw noSuchCard();
      return { status: 200, body: pageOf(page, query.order) };
    }),

    on(routes.getBlockerTimeline, async ({ caller, params, query }) => {
      checkPeriod(query);
      const after = positionIn(BlockerPosition, query);
      const grant = narrowed(caller.grant, query.fleet);
      const blocker = await findBlocker(db, grant, params.id);
      // A cause outlasts its blocker, and whoever follows one live cannot know that it has just ended.
      if (!blocker && !isCause(params.id)) throw noSuchBlocker();
      const page = blocker
        ? await readBlockerTimeline(db, grant, blocker.cause, { ...query, after })
        : { items: [] };
      return { status: 200, body: pageOf(page, query.order) };
    }),

    on(routes.addNote, async ({ caller, params, body }) => {
      const scrub = new Scrub(scrubber);
      const text = scrub.field('text', body.text, NoteText);
      const outcome = await addCardNote(db, params.id, { text, by: caller.name }, ({ fleet }) =>
        requireRoleOver(caller, 'responder', fleet, noSuchCard),
      );
      if (!outcome) throw noSuchCard();
      return replyTo(outcome, scrub);
    }),

    on(routes.addBlockerNote, async ({ caller, params, body: { text: sent, fleet } }) => {
      const scrub = new Scrub(scrubber);
      const text = scrub.field('text', sent, NoteText);
      const { blocker, grant, fleet: first } = await requireBlockerToChange(db, caller, params.id, fleet);
      // The first fleet's asks may have been resolved this very moment, and the note must reach some fleet.
      const fleets = [...new Set([first, ...(await fleetsWaitingOn(db, grant, blocker.cause))])];
      return replyTo(await addBlockerNote(db, blocker.cause, fleets, { text, by: caller.name }), scrub);
    }),
  ];
}
