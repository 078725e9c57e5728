/** For a WHATWG name in lower case. The encoder throws on what the charset lacks. */
export async function legacyEncoder(charset: string): Promise<(text: string) => Uint8Array> {
  return /^(?:big5|euc|gb|iso-2022|shift)/.test(charset)
    ? (await import('@exodus/bytes/multi-byte.js')).createMultibyteEncoder(charset)
    : (await import('@exodus/bytes/single-byte.js')).createSinglebyteEncoder(charset);
}
