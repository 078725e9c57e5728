/** For work whose only way to say "there is none" is to throw, such as a parser. */
export function tryOrUndefined<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
