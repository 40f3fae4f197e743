import { z } from 'zod';
import { Time } from '../input/input.ts';
import { Metadata } from '../posting/metadata.ts';
import { Post } from '../posting/post.ts';
import { AGENT_FIELDS, READER_FIELDS, shapeOf } from './fields.ts';

/** A card as its own agent sees it. */
export const OwnCard = z.object(shapeOf(AGENT_FIELDS)).meta({ id: 'OwnCard' });
export type OwnCard = z.infer<typeof OwnCard>;

export const Card = OwnCard.extend(shapeOf(READER_FIELDS)).meta({ id: 'Card' });
export type Card = z.infer<typeof Card>;

function picker<Fields>(schema: z.ZodObject & z.ZodType<Fields>): (card: Fields) => Fields {
  const names = Object.keys(schema.shape) as (keyof Fields)[];
  return (card) => {
    const picked = {} as Fields;
    for (const name of names) picked[name] = card[name];
    return picked;
  };
}

/** These leave out the fields that an agent, or a reader, may not see. */
export const toOwnCard = picker<OwnCard>(OwnCard);
export const toCard = picker<Card>(Card);

export const Occurrence = z
  .object({
    id: z.string(),
    number: z.int().describe('1 for the fire that opened the card'),
    seen_at: Time,
    run: z.string().nullable().describe('The id of its run, whose run_id is in the payload'),
    payload_json: Post,
  })
  .meta({ id: 'Occurrence' });
export type Occurrence = z.infer<typeof Occurrence>;

export const HISTORY_LENGTH = 100;

export const CardDetail = Card.extend({
  metadata: Metadata,
  history: z.array(Occurrence).describe(`The last ${HISTORY_LENGTH} occurrences, oldest first`),
}).meta({ id: 'CardDetail' });
export type CardDetail = z.infer<typeof CardDetail>;
