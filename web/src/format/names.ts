/** Who did something, as the API records it, in words: "viewer:menubar" is "viewer menubar". */
export const actorOf = (by: string): string => by.replace(/^person:/, '').replace(/^(\w+):/, '$1 ');
