import { readStored, type StoredFormat } from '../stored-format.ts';
import { Trouble } from '../trouble.ts';

/** Reads an `.iod` or `.stx` file. The Web Stalker used the same endings for formats of its own. */
export function readStalkerFile<Content>(format: StoredFormat<Content>, text: string, source: string): Content {
  if (/^\s*(\{|$)/.test(text)) return readStored(format, text, source);
  throw new Trouble(
    'wrong-format',
    `${source} was not saved by Sitewake. If it comes from the Web Stalker of 1997, it cannot be opened: we know of no description of that program's formats.`,
  );
}
