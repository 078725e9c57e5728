// A feed or JSON-LD that holds the picked items is the better source, since it outlasts a redesign.
import { attributeOf } from '../../html/tree.ts';
import { captureSelected, structuredData } from '../check/any-format.ts';
import { itemsOf } from '../check/captures.ts';
import { stableAddress } from '../identity.ts';
import type { Extraction } from '../result.ts';
import { storyOf } from '../story.ts';
import type { Recipe } from '../target.ts';
import { baseOf, safeAddress } from '../values.ts';
import type { PageIndex } from './page/page-index.ts';

const FEED_TYPE = /^application\/(?:rss\+xml|atom\+xml|rdf\+xml|feed\+json)/i;
const MAX_FEEDS = 3;
/** The share of the picked items that the source must hold. A front page may pin an old story. */
const ENOUGH = 0.8;

/** Where each field may be, the likeliest first. */
type FieldPlaces = Readonly<Record<string, readonly string[]>>;

const IN_XML: FieldPlaces = {
  title: ['title'],
  url: ['link'],
  date: ['pubDate', 'published', 'updated', 'dc:date'],
  summary: ['description', 'summary', 'content'],
  author: ['dc:creator', 'name', 'author'],
  category: ['category', 'category@term'],
  image_url: ['media:thumbnail@url', 'media:content@url', 'enclosure[type^=image]@url'],
};
const IN_JSON: FieldPlaces = {
  title: ['headline', 'name', 'title'],
  url: ['url', 'mainEntityOfPage.@id', 'mainEntityOfPage'],
  date: ['startDate', 'datePublished', 'datePosted', 'date_published'],
  summary: ['description', 'summary'],
  author: ['author.name', 'author[*].name', 'authors[*].name'],
  price: ['offers.price', 'offers[0].price'],
  location: ['location.name'],
  image_url: ['image.url', 'image[0]', 'image'],
};

export interface StructuredOffer {
  readonly recipe: Recipe;
  /** The picked fields that it lacks. */
  readonly missing: readonly string[];
}

/** The feeds that a page names in its head. */
export function feedsOf(page: PageIndex, url: string): string[] {
  const feeds = (page.byTag.get('link') ?? []).filter(({ element }) =>
    FEED_TYPE.test(attributeOf(element, 'type') ?? ''),
  );
  const addresses = feeds.map(({ element }) =>
    safeAddress(attributeOf(element, 'href') ?? '', baseOf(page.source, url)),
  );
  return addresses.filter((address) => address.startsWith('http')).slice(0, MAX_FEEDS);
}

/** The JSONPaths of the lists in a page's JSON-LD: its ItemLists, and all things of one type. */
function listPathsIn(source: string): string[] {
  const types = JSON.stringify(structuredData(source) ?? '').matchAll(/"@type":"(\w+)"/g);
  const paths = Array.from(types, ([, type]) =>
    type === 'ItemList' ? '$..itemListElement[*]' : `$..[?@['@type']=='${type}']`,
  );
  return [...new Set(paths)].filter((path) => !path.includes('ListItem'));
}

/** Whether the picked items are the source's first ones. A feed of the whole site also holds those of one section. */
function holdsSameItems(offered: Extraction, picked: Extraction): boolean {
  const keysOf = ({ fields, items }: Extraction): string[][] =>
    items.map(({ values }) => {
      const { headline, link } = storyOf(fields, values);
      return [headline, stableAddress(link)].filter(Boolean);
    });
  const first = new Set(
    keysOf({ ...offered, items: offered.items.slice(0, Math.ceil(picked.items.length * 1.3)) }).flat(),
  );
  const held = keysOf(picked).filter((keys) => keys.some((key) => first.has(key))).length;
  return held > 1 && held >= ENOUGH * picked.items.length;
}

/** A recipe for the picked items in a feed, or in the JSON-LD of a page. Undefined when it does not hold them. */
export async function structuredOffer(
  { source, mediaType, url }: { readonly source: string; readonly mediaType: string; readonly url: string },
  picked: Extraction,
): Promise<StructuredOffer | undefined> {
  const inPage = listPathsIn(source);
  const isJson = /^\s*\{/.test(source);
  const isXml = /<(?:rss|feed|rdf:RDF)[\s>]/.test(source.slice(0, 2000));
  const selectors = isXml ? [source.includes('<entry') ? 'entry' : 'item'] : isJson ? ['$.items[*]'] : inPage;
  for (const selector of selectors) {
    async function read(parts: NonNullable<Recipe['parts']>): Promise<Extraction> {
      const captures = await captureSelected({ selector, parts }, source, mediaType);
      return { fields: captures.fields, items: itemsOf(captures, captures.source ?? source, url) };
    }
    const parts = [];
    for (const name of picked.fields) {
      const places = (isXml ? IN_XML : IN_JSON)[name] ?? [];
      // An entry of an ItemList may wrap its thing.
      for (const from of selector.includes('itemList')
        ? [...places.map((each) => `item.${each}`), ...places]
        : places) {
        const { items } = await read([{ name, from }]).catch(() => ({ items: [] }));
        if (2 * items.filter(({ values }) => values[0]).length <= items.length) continue;
        parts.push({ name, from });
        break;
      }
    }
    const has = new Set(parts.map(({ name }) => name));
    const missing = picked.fields.filter((name) => !has.has(name));
    if (!has.has('title') || missing.includes('url') || !holdsSameItems(await read(parts), picked)) continue;
    return { recipe: { selector, parts }, missing };
  }
  return undefined;
}
