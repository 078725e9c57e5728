/** The end of the last work that has asked for each watch. */
const ends = new Map<string, Promise<unknown>>();

/**
 * Runs `work` after all earlier work on the same watch. Only the background checks watches, so this needs no Web Lock,
 * which would cost each check a round trip to the browser.
 */
export function withWatchLock<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
  const result = (ends.get(id) ?? Promise.resolve()).then(work);
  const end: Promise<unknown> = result.catch(() => undefined).then(() => ends.get(id) === end && ends.delete(id));
  ends.set(id, end);
  return result;
}
