/** Works through `items` in order, `concurrency` at a time. It returns or throws only when nothing is under way any more. */
export async function inParallel<Item>(
  items: readonly Item[],
  concurrency: number,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await awaitAll(Array.from({ length: Math.min(concurrency, items.length) }, worker));
}

/** Like Promise.all, but a failure waits for the others to end. */
export async function awaitAll<const Work extends readonly unknown[]>(
  work: Work,
): Promise<{ -readonly [Index in keyof Work]: Awaited<Work[Index]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
