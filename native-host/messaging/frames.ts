import { formatBytes } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import { ByteReader } from '../files/byte-reader.ts';

const HEADER = 4;
/** The most that Chromium sends. */
const LARGEST_FRAME = 64 * 1024 * 1024;
const SKIPPED_AT_ONCE = 1024 * 1024;

/** Native messaging's frame: the length, then JSON in UTF-8. */
export function encodeFrame(message: unknown): Buffer {
  const bytes = Buffer.from(`${' '.repeat(HEADER)}${JSON.stringify(message)}`);
  bytes.writeUInt32LE(bytes.length - HEADER);
  return bytes;
}

/** The text of each frame, however the input is split. An oversized frame gives a Trouble at once and is skipped. */
export async function* readFrames(input: AsyncIterable<Buffer>): AsyncIterable<string | Trouble> {
  const reader = new ByteReader(input);
  for (let header = await reader.bytes(HEADER); header.length === HEADER; header = await reader.bytes(HEADER)) {
    const length = header.readUInt32LE();
    if (length <= LARGEST_FRAME) {
      const body = await reader.bytes(length);
      if (body.length === length) yield body.toString();
    } else {
      const sizes = `${formatBytes(length)} is past the limit of ${formatBytes(LARGEST_FRAME)}`;
      yield new Trouble('too-large', `A message of ${sizes}.`);
      for (let left = length; left > 0; left -= SKIPPED_AT_ONCE) await reader.bytes(Math.min(left, SKIPPED_AT_ONCE));
    }
  }
}
