/** Reads a stream by chunks or by a number of bytes, and takes back what was read too far. */
export class ByteReader {
  readonly #source: AsyncIterator<Uint8Array>;
  #unread: Uint8Array | undefined;

  constructor(stream: AsyncIterable<Uint8Array>) {
    this.#source = stream[Symbol.asyncIterator]();
  }

  async chunk(): Promise<Uint8Array | undefined> {
    const unread = this.#unread;
    this.#unread = undefined;
    return unread?.length ? unread : (await this.#source.next()).value;
  }

  unread(bytes: Uint8Array): void {
    this.#unread = bytes;
  }

  /** Fewer than `length` only at the end of the stream. */
  async bytes(length: number): Promise<Buffer> {
    const chunks: Uint8Array[] = [];
    for (let missing = length; missing > 0; ) {
      const chunk = await this.chunk();
      if (!chunk) break;
      chunks.push(chunk.subarray(0, missing));
      this.unread(chunk.subarray(missing));
      missing -= chunk.length;
    }
    return Buffer.concat(chunks);
  }
}
