import { hashOf } from '../hash.ts';
import { formatBytes } from '../text/format.ts';
import { type Conversion, generatedPage, type ReplyBody } from './format.ts';

export function convert({ bytes }: ReplyBody): Conversion {
  const page = generatedPage(
    `<p>A file of ${formatBytes(bytes.length)}, with the checksum ${hashOf(bytes).toString(16)}`,
  );
  return { ...page, unreadable: { what: 'A binary file', hasSomeText: false } };
}
