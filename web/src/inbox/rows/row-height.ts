/** A virtual list places its rows in pixels, and they must still grow with the reader's font size. */
export const REM = parseFloat(getComputedStyle(document.documentElement).fontSize);

export const ROW_HEIGHT = Math.round(3.625 * REM);
