import zlib from 'node:zlib';
import { LIMITS } from '../../shared/limits.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { ByteReader } from '../files/byte-reader.ts';
import { gunzip, inflate, STREAM_OPTIONS } from './inflate.ts';
import { cutOff } from './network-errors.ts';

type Body = AsyncIterable<Uint8Array>;
type Codec = readonly [
  whole: (bytes: Uint8Array, options: zlib.ZlibOptions) => Buffer,
  streamed: (input: ByteReader) => Body,
];

/** A body that arrives within these bounds is unpacked in one call, at a fraction of a stream's cost. */
const SYNC_LIMITS = { bytes: 256 * 1024, ms: 500, output: 4 * 1024 * 1024 };
/** A body over the page limit that expands by this factor is taken for a decompression bomb. */
const BOMB_RATIO = 100;
const MAX_LAYERS = 2;

/** Undoes a Content-Encoding. As in browsers, a word that names no compression, such as `utf-8`, is passed over. */
export function decompressed(body: Body, contentEncoding: string, host: string): Body {
  const layers = contentEncoding.toLowerCase().match(/\b(gzip|deflate|br|zstd|compress)\b/g) ?? [];
  if (layers.length === 0) return body;
  return (async function* (): Body {
    let [packed, unpacked] = [0, 0];
    let waitingSince: number | undefined = performance.now();
    async function* measured(): Body {
      for await (const chunk of body) {
        packed += chunk.length;
        if (waitingSince && performance.now() - waitingSince > LIMITS.pageMs) {
          throw new Trouble('timeout', `${host} keeps sending data that unpacks to nothing.`);
        }
        yield chunk;
      }
    }
    try {
      if (layers.length > MAX_LAYERS) throw new Error('Too many layers.');
      for await (const chunk of layers.reduceRight(decodeLayer, measured())) {
        unpacked += chunk.length;
        if (unpacked > LIMITS.pageBytes && unpacked > packed * BOMB_RATIO) {
          throw new Trouble('too-large', `${host} sent a reply that unpacks to over ${BOMB_RATIO} times its size.`);
        }
        waitingSince = undefined;
        yield chunk;
        waitingSince = performance.now();
      }
    } catch (cause) {
      if (codeOf(cause) === 'Z_BUF_ERROR') throw cutOff(host, cause);
      if (cause instanceof Trouble || cause instanceof DOMException) throw cause;
      throw new Trouble('bad-encoding', `The reply from ${host} cannot be unpacked as "${contentEncoding}".`, {
        cause,
      });
    } finally {
      await body[Symbol.asyncIterator]().return?.();
    }
  })();
}

async function* decodeLayer(body: Body, encoding: string): Body {
  const input = new ByteReader(body);
  const deadline = performance.now() + SYNC_LIMITS.ms;
  const start: Uint8Array[] = [];
  let size = 0;
  let chunk = await input.chunk();
  for (; chunk; chunk = await input.chunk()) {
    start.push(chunk);
    size += chunk.length;
    if (size > SYNC_LIMITS.bytes || performance.now() > deadline) break;
  }
  if (size === 0) return;
  const bytes = Buffer.concat(start);
  const [whole, streamed] = codecFor(encoding, bytes[0] ?? 0);
  try {
    if (!chunk) return yield whole(bytes, { maxOutputLength: SYNC_LIMITS.output });
  } catch {
    // The output is too large or the data is irregular. Streaming copes with it, or names the fault.
  }
  input.unread(bytes);
  yield* streamed(input);
}

function codecFor(encoding: string, firstByte: number): Codec {
  if (encoding === 'gzip') return [zlib.gunzipSync, gunzip];
  if (encoding === 'br')
    return [zlib.brotliDecompressSync, (input) => inflate(input, zlib.createBrotliDecompress(STREAM_OPTIONS))];
  if (encoding !== 'deflate') throw new Error('It was not asked for.');
  // Some servers leave out the zlib wrapper.
  return (firstByte & 0x0f) === 8
    ? [zlib.inflateSync, (input) => inflate(input, zlib.createInflate(STREAM_OPTIONS))]
    : [zlib.inflateRawSync, (input) => inflate(input, zlib.createInflateRaw(STREAM_OPTIONS))];
}
