let lastSent: Promise<unknown> = Promise.resolve();

/** Actions reach the server in the order in which they were taken. */
export function inOrder<Result>(send: () => Promise<Result>): Promise<Result> {
  const result = lastSent.then(send);
  lastSent = Promise.allSettled([result]);
  return result;
}
