export const askWordsOf = (text: string): string => text;
