/** The two values of the filter `owner` that are not names. */
export const ME = 'me';
export const NO_OWNER = 'none';
