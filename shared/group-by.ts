/** Node 20 has no Map.groupBy. */
export function groupsByKey<Value>(
  values: readonly Value[],
  keyOf: (value: Value) => unknown,
): Map<unknown, [Value, ...Value[]]> {
  const groups = new Map<unknown, [Value, ...Value[]]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}

/** The values that share a key, in the order in which each key first comes. */
export function groupBy<Value>(values: readonly Value[], keyOf: (value: Value) => unknown): [Value, ...Value[]][] {
  return [...groupsByKey(values, keyOf).values()];
}
