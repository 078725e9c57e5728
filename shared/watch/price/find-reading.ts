import { type SnapshotContent, titleOf } from '../../diff/read/content.ts';
import { selectorsOf } from '../../diff/rules.ts';
import { type ConvertedSnapshot, convertSnapshot } from '../../formats/convert.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { Trouble } from '../../trouble.ts';
import { rulesOf } from '../ignore-words.ts';
import { readFieldNumber } from './field-number.ts';
import { jsonLdIn } from './json-ld.ts';
import { metaOfferIn, microdataIn } from './microdata.ts';
import { readOffer, type StatedOffer } from './offers.ts';
import { type PricePage, pricePageOf, readPricePage } from './price-page.ts';
import { type Finding, type NumberSettings, needsReading, type Reading } from './reading.ts';
import { readMainPrice, readWatchedNumber, type ShownPrice } from './shown-price.ts';
import { contradicts, isPlainlyShown } from './stale-markup.ts';

/** What a watch with these settings reads in a snapshot. With `{ track: 'price' }` that is the product's price. */
export async function findReading(snapshot: Snapshot, settings: NumberSettings): Promise<Reading | undefined> {
  return (await findInSnapshot(snapshot, settings))?.reading;
}

export async function findInSnapshot(snapshot: Snapshot, settings: NumberSettings): Promise<Finding | undefined> {
  const rules = rulesOf(settings);
  const converted = await convertSnapshot(snapshot, selectorsOf(rules));
  let page: PricePage | undefined;
  return find(converted, settings, () => {
    page ??= readPricePage(converted, rules);
    return page;
  });
}

/** For a page that has been read already. */
export function findInContent(content: SnapshotContent, settings: NumberSettings): Finding | undefined {
  const page = pricePageOf(content);
  return find(content.converted, settings, () => page);
}

function find(converted: ConvertedSnapshot, settings: NumberSettings, read: () => PricePage): Finding | undefined {
  const { track, rules, conditions: { below, above, fallsBy, backInStock } = {} } = settings;
  if (converted.format === 'json' || converted.format === 'xml') return readFieldNumber(read());
  if (rules?.only?.length) return readWatchedNumber(read(), below ?? above);
  if (track || fallsBy !== undefined || backInStock) {
    const reading = productReading(converted, read);
    return reading && { reading, values: [] };
  }
  // A limit on a whole page is for each of its prices, and the history follows the main one.
  const found = readWatchedNumber(read(), below ?? above);
  const main = found && found.values.length > 1 ? readMainPrice(read())?.reading : undefined;
  return found && main?.value !== undefined ? { ...found, reading: main } : found;
}

/** Each source fills in what the better ones leave out. The later ones need the page's tree, which takes time. */
function productReading({ html, url }: ConvertedSnapshot, read: () => PricePage): Reading | undefined {
  const page = { url, title: (): string => titleOf(read().document) };
  let mainPrice: ShownPrice | undefined;
  const shown = (): ShownPrice | undefined => {
    mainPrice ??= readMainPrice(read());
    return mainPrice;
  };
  /** Markup that is wrong about the price is not trusted about the stock either, if the page tells of that. */
  function unlessStale(stated: StatedOffer | undefined): Reading | undefined {
    const other = stated?.value !== undefined && !isPlainlyShown(html, stated.value) && shown();
    if (!stated || !other || !contradicts(other, stated)) return stated;
    const { value, currency, availability = stated.availability } = other.reading;
    return { value, currency: stated.currency ?? currency, availability };
  }
  const sources = [
    (): Reading | undefined => unlessStale(readOffer(jsonLdIn(html), page)),
    (): Reading | undefined =>
      /itemprop|typeof=/i.test(html) ? unlessStale(readOffer(microdataIn(read().document), page)) : undefined,
    (): Reading | undefined => unlessStale(readOffer([metaOfferIn(read().document)], page)),
    (): Reading | undefined => shown()?.reading,
  ];
  let found: Reading = {};
  for (const source of sources) {
    const { value, currency, availability } = source() ?? {};
    const isSamePrice = (found.value ?? value) === value;
    found = {
      value: found.value ?? value,
      currency: found.currency ?? (isSamePrice ? currency : undefined),
      availability: found.availability ?? availability,
    };
    if (found.value !== undefined && found.currency && found.availability) break;
  }
  return found.value !== undefined || found.availability ? found : undefined;
}

/**
 * Throws unless the settings can work with what was found. `earlier` is the last check's reading: a shop may name its
 * stock only while it has none.
 */
export function requireReading(
  found: Finding | undefined,
  settings: NumberSettings,
  earlier?: Reading,
  format?: string,
): void {
  const { below, above, fallsBy, backInStock, appears, disappears } = settings.conditions ?? {};
  // The number may be missing for as long as the awaited words are.
  if (!needsReading(settings) || (!settings.track && (appears?.length || disappears?.length))) return;
  const { value, availability } = found?.reading ?? {};
  const where = settings.rules?.only?.length ? 'in the watched part' : 'on the page';
  if (backInStock && (below ?? above ?? fallsBy) === undefined) {
    if (availability || (earlier && value !== undefined)) return;
    throw new Trouble(
      'no-number',
      `Nothing ${where} says whether the product is in stock. Watch for its words instead.`,
    );
  }
  if (value !== undefined || availability === 'out-of-stock') return;
  const example = format === 'json' ? '$.price' : format === 'xml' && '//price';
  const advice = example ? `Select its field, such as ${example}.` : 'Select the part that shows it.';
  const what = settings.track ? 'price' : example ? 'single number' : 'number';
  throw new Trouble('no-number', `No ${what} was found ${where}. ${advice}`);
}
