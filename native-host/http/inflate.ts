import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import type { ByteReader } from '../files/byte-reader.ts';

export const STREAM_OPTIONS = { chunkSize: 64 * 1024 };
const GZIP_MAGIC = Buffer.of(0x1f, 0x8b);
const GZIP_FLAGS = { headerCrc: 2, extra: 4, name: 8, comment: 16 };

/** Feeds `stream` until its compressed data ends. What follows stays in `input`. */
export async function* inflate(input: ByteReader, stream: Transform & zlib.Zlib): AsyncIterable<Uint8Array> {
  async function feed(): Promise<void> {
    let written = 0;
    for (let chunk = await input.chunk(); chunk; chunk = await input.chunk()) {
      written += chunk.length;
      await new Promise((done) => stream.write(chunk, done));
      if (stream.bytesWritten < written) return input.unread(chunk.subarray(stream.bytesWritten - written));
    }
    stream.end();
  }
  const feeding = feed().catch((error) => stream.destroy(error));
  yield* stream;
  await feeding;
}

/**
 * Reads gzip (RFC 1952). Unlike zlib and like browsers, it accepts a missing trailer and other bytes after the trailer.
 * The deflate data inside must still be complete.
 */
export async function* gunzip(input: ByteReader): AsyncIterable<Uint8Array> {
  if (!GZIP_MAGIC.equals(await input.bytes(2))) throw new Error('It is not gzip.');
  do {
    await skipGzipHeader(input);
    let crc = 0;
    for await (const chunk of inflate(input, zlib.createInflateRaw(STREAM_OPTIONS))) {
      crc = zlib.crc32(chunk, crc);
      yield chunk;
    }
    const trailer = await input.bytes(8);
    if (trailer.length >= 4 && trailer.readUInt32LE() !== crc) throw new Error('Its checksum is wrong.');
  } while (GZIP_MAGIC.equals(await input.bytes(2)));
}

/** A header that is cut off leaves no deflate data, which `inflate` reports. */
async function skipGzipHeader(input: ByteReader): Promise<void> {
  const [, flags = 0] = await input.bytes(8);
  if (flags & GZIP_FLAGS.extra) {
    const [low = 0, high = 0] = await input.bytes(2);
    await input.bytes(low + high * 256);
  }
  for (const zeroTerminated of [GZIP_FLAGS.name, GZIP_FLAGS.comment]) {
    if (flags & zeroTerminated) while ((await input.bytes(1))[0]);
  }
  if (flags & GZIP_FLAGS.headerCrc) await input.bytes(2);
}
