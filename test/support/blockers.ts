export const ask = (title, fields = {}) => ({
  type: 'input.needed',
  category: 'attention',
  title,
  group_key: undefined,
  ...fields,
});

export const hire = (admin, fleet, count) =>
  Promise.all(Array.from({ length: count }, () => admin.addAgent({ fleet })));

export const blockersOf = async (reader, query = {}) =>
  (await reader.get('/blockers', query).expect(200)).body.items;

/** The ids of a blocker's cards. */
export const cardsIn = async (reader, id) =>
  (await reader.get(`/blockers/${id}/notifications`, { limit: 200 }).expect(200)).body.items.map(
    (card) => card.id,
  );

export const rowsOf = async (reader) => (await reader.facets()).counts.attention_rows;
