/** For an optional field, which is left out rather than stored as an empty list. */
export function unlessEmpty<List extends readonly unknown[]>(list: List): List | undefined {
  return list.length > 0 ? list : undefined;
}
