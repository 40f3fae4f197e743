// These are apart from the schemas, so that the dashboard can import them without the schema library.

export const MAX_BULK_IDS = 500;

/** Larger than other requests, since each undo record can name an owner. */
export const MAX_BULK_BYTES = 256 * 1024;

/** As many undo records as are sure to fit in one request's body. */
export const MAX_BULK_UNDO = 250;

/** An action that changes more cards than this cannot be undone. */
export const MAX_UNDOABLE = 10_000;
