import { formatBytes } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';

const HEADER = 4;
/** The most that Chromium sends. */
const LARGEST_FRAME = 64 * 1024 * 1024;

/** Native messaging's frame: the length, then JSON in UTF-8. */
export function encodeFrame(message: unknown): Buffer {
  const bytes = Buffer.from(`${' '.repeat(HEADER)}${JSON.stringify(message)}`);
  bytes.writeUInt32LE(bytes.length - HEADER);
  return bytes;
}

/** The text of each frame, however the input is split. An oversized frame gives a Trouble at once and is skipped. */
export async function* readFrames(input: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncIterable<string | Trouble> {
  let expecting: 'header' | 'body' | 'excess' = 'header';
  let missing = HEADER;
  let pieces: Buffer[] = [];
  for await (let chunk of input) {
    while (chunk.length > 0 || missing === 0) {
      const piece = chunk.subarray(0, missing);
      chunk = chunk.subarray(piece.length);
      missing -= piece.length;
      if (expecting !== 'excess') pieces.push(piece);
      if (missing > 0) break;
      const whole = Buffer.concat(pieces);
      pieces = [];
      if (expecting === 'header') {
        missing = whole.readUInt32LE();
        expecting = missing > LARGEST_FRAME ? 'excess' : 'body';
        if (expecting === 'body') continue;
        const sizes = `${formatBytes(missing)} is past the limit of ${formatBytes(LARGEST_FRAME)}`;
        yield new Trouble('too-large', `A message of ${sizes}.`);
      } else {
        if (expecting === 'body') yield whole.toString();
        expecting = 'header';
        missing = HEADER;
      }
    }
  }
}
