/** The values that share a key, in the order in which each key first comes. Node 20 has no Map.groupBy. */
export function groupBy<Value>(values: readonly Value[], keyOf: (value: Value) => unknown): [Value, ...Value[]][] {
  const groups = new Map<unknown, [Value, ...Value[]]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return [...groups.values()];
}
