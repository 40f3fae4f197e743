/** Every entry, through all the pages. `path` is that of a card or a blocker. */
export async function entriesAt(reader, path, query = {}) {
  const entries = [];
  let cursor;
  do {
    const { body } = await reader.get(`${path}/timeline`, { ...query, cursor }).expect(200);
    entries.push(...body.items);
    cursor = body.next_cursor ?? undefined;
  } while (cursor);
  return entries;
}

export const timelineOf = (reader, card, query = {}) => entriesAt(reader, `/notifications/${card.id}`, query);

export const blockerTimelineOf = (reader, { id }, query = {}) => entriesAt(reader, `/blockers/${id}`, query);

export const kindsOf = (entries) => entries.map(({ kind }) => kind);

export const notesIn = (entries) => entries.flatMap(({ text }) => text ?? []);
