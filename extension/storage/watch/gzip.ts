import { joinBytes } from '../../../shared/net/join-bytes.ts';

async function piped(bytes: Uint8Array, through: GenericTransformStream): Promise<Uint8Array<ArrayBuffer>> {
  const [writer, reader] = [through.writable.getWriter(), through.readable.getReader()];
  // The reader gets the same error.
  Promise.all([writer.write(bytes), writer.close()]).catch(() => undefined);
  // A `Response` would do this in one line, but in several times the time.
  const chunks: Uint8Array[] = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(next.value);
  return joinBytes(chunks) as Uint8Array<ArrayBuffer>;
}

export const gzip = (bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> =>
  piped(bytes, new CompressionStream('gzip'));
export const gunzip = (bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> =>
  piped(bytes, new DecompressionStream('gzip'));
