// There are no schemas here, so that the dashboard can import them cheaply.

export const MAX_NOTE_LENGTH = 4000;

/** On one card, or on one blocker. */
export const MAX_NOTES = 500;

/** For this long, a note that repeats its writer's last one there is taken for a retry. */
export const NOTE_RETRY_MINUTES = 5;
