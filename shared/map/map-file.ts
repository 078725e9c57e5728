import * as v from 'valibot';
import { isWebUrl } from '../net/address.ts';
import { readStalkerFile } from '../stash/stalker-file.ts';
import { addressSchema } from '../stash/stash.ts';
import { type StoredFormat, writeStored } from '../stored-format.ts';
import { count } from '../text/format.ts';
import { DOUBTS, type LabelledLink, MAX_MAP_PAGES, type MapPage, PAGE_STATES } from './site-map.ts';

// A schema for each item would make a large map slow to open.
const isTexts = (list: unknown): boolean => Array.isArray(list) && list.every((item) => typeof item === 'string');
const texts = v.optional(v.custom<readonly string[]>(isTexts, 'it is not a list of texts'));
const labelledLinks = v.optional(
  v.custom<readonly LabelledLink[]>(
    (list) => Array.isArray(list) && list.every((link) => isTexts(link) && link.length === 2 && isWebUrl(link[0])),
    'it is not a list of addresses with their labels',
  ),
);

/** What a map's file and a crawl's journal both store of a page. */
export const PAGE_FIELDS = {
  state: v.picklist(PAGE_STATES),
  status: v.number(),
  title: v.string(),
  shout: v.optional(v.string()),
  problem: v.optional(v.string()),
  doubt: v.optional(v.picklist(DOUBTS)),
  unfinished: v.optional(v.boolean()),
  role: v.optional(v.literal('resource')),
  orphan: v.optional(v.boolean()),
  labels: texts,
  fragments: labelledLinks,
  anchors: texts,
  insecure: labelledLinks,
  scripted: texts,
} as const;

const page = v.object({
  url: addressSchema,
  ...PAGE_FIELDS,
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
