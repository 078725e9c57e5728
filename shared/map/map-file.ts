import * as v from 'valibot';
import { readStalkerFile } from '../stash/stalker-file.ts';
import { addressSchema } from '../stash/stash.ts';
import { type StoredFormat, writeStored } from '../stored-format.ts';
import { count } from '../text/format.ts';
import { MAX_MAP_PAGES, type MapPage, PAGE_STATES } from './site-map.ts';

const page = v.object({
  url: addressSchema,
  state: v.picklist(PAGE_STATES),
  status: v.number(),
  title: v.string(),
  shout: v.optional(v.string()),
  problem: v.optional(v.string()),
  checked: v.optional(v.string()),
  links: v.custom<number[]>(
    (links) => Array.isArray(links) && links.every(Number.isInteger),
    'it is not a list of places',
  ),
});

const IOD: StoredFormat<{ pages: readonly MapPage[] }> = {
  name: 'sitewake-map',
  version: 1,
  schema: v.object({
    pages: v.pipe(
      v.array(page),
      v.maxLength(MAX_MAP_PAGES, `a map holds ${count(MAX_MAP_PAGES, 'address', 'addresses')} at most`),
      v.check(
        (pages) => pages.every(({ links }) => links.every((index) => index >= 0 && index < pages.length)),
        'a link leads to no page',
      ),
    ),
  }),
};

export function writeIod(pages: readonly MapPage[]): string {
  return writeStored(IOD, { pages });
}

export function readIod(text: string, source: string): readonly MapPage[] {
  return readStalkerFile(IOD, text, source).pages;
}
