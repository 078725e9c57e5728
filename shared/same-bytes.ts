/** Compares four bytes at a time, because most checks end here, on a page that has not changed. */
export function areSameBytes(a: Uint8Array, b: Uint8Array): boolean {
  const { length } = a;
  if (length !== b.length) return false;
  const one = new DataView(a.buffer, a.byteOffset, length);
  const other = new DataView(b.buffer, b.byteOffset, length);
  let at = 0;
  for (; at + 4 <= length; at += 4) if (one.getInt32(at, true) !== other.getInt32(at, true)) return false;
  for (; at < length; at++) if (a[at] !== b[at]) return false;
  return true;
}
