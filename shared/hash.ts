/** 32-bit FNV-1a. For telling contents apart, not for security. */
export function hashOf(content: string | Uint8Array, start = 0, end: number = content.length): number {
  let hash = 0x811c9dc5;
  if (typeof content === 'string') {
    for (let index = start; index < end; index++) hash = Math.imul(hash ^ content.charCodeAt(index), 0x01000193);
  } else {
    for (let index = start; index < end; index++) hash = Math.imul(hash ^ (content[index] ?? 0), 0x01000193);
  }
  return hash >>> 0;
}

/** Folds `value` into `hash`, so that order matters. */
export function mixHash(hash: number, value: number): number {
  const mixed = Math.imul(Math.imul(hash, 0x9e3779b1) ^ value, 0x85ebca6b);
  return mixed ^ (mixed >>> 15);
}
