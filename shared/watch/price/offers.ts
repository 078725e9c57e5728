import { currencyOf, decimalsOf } from '../../text/currencies.ts';
import { numbersIn } from '../../text/numbers.ts';
import { statedAvailability } from './availability.ts';
import type { Reading } from './reading.ts';

type Item = Readonly<Record<string, unknown>>;

interface Offer extends Reading {
  readonly urls: readonly string[];
  readonly isUsed: boolean;
  readonly highPrice?: number;
}

export interface StatedOffer extends Reading {
  /** The lowest and highest price of each of the product's offers. */
  readonly ranges: readonly (readonly [low: number, high: number])[];
}

/** What tells the page's own product from the others that it describes. */
export interface PageIdentity {
  readonly url: string;
  title(): string;
}

/** The properties that lead from a page to what it is about. Others, such as `isRelatedTo`, lead to other products. */
const SUBJECTS = ['@graph', 'mainEntity', 'mainEntityOfPage', 'about', 'object', 'itemReviewed'];
const OTHER_PRICE = /ListPrice|Strikethrough|MSRP|SRP|RegularPrice|Invoice|MinimumAdvertised|Installment|Downpayment/i;
const DEEPEST = 8;
const MOST_OFFERS = 20_000;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value.flat(DEEPEST) : [value]);
const isItem = (value: unknown): value is Item => typeof value === 'object' && value !== null;

/** Shops also write `Offers` and `pricecurrency`. */
function valuesOf(item: Item, name: string): unknown[] {
  const key = name in item ? name : Object.keys(item).find((each) => each.toLowerCase() === name.toLowerCase());
  return key === undefined
    ? []
    : listOf(item[key]).filter((value) => value !== null && value !== undefined && value !== '');
}

function textOf(item: Item, name: string): string | undefined {
  const [first] = valuesOf(item, name);
  const value = isItem(first) ? (first['@value'] ?? first['@id']) : first;
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : undefined;
}

/** The offer for the page's product in schema.org data: the variant that the address names, or the cheapest to be had. */
export function readOffer(data: readonly unknown[], page: PageIdentity): StatedOffer | undefined {
  const subjects = subjectsIn(data, 0);
  const byId = new Map(subjects.filter((item) => Object.keys(item).length > 1).map((item) => [item['@id'], item]));
  byId.delete(undefined);
  const linked = (item: Item, name: string): Item[] =>
    valuesOf(item, name)
      .map((value) => (isItem(value) ? { ...byId.get(value['@id']), ...value } : byId.get(value)))
      .filter(isItem);

  // Items may refer to each other in a circle.
  let budget = MOST_OFFERS;
  function offersOf(item: Item, depth: number, outer?: Offer): Offer[] {
    if (depth > DEEPEST || budget-- <= 0) return [];
    const own = offerOf(item, linked(item, 'priceSpecification'), outer);
    const parts = [...linked(item, 'offers'), ...linked(item, 'hasVariant')];
    const inner = parts.flatMap((part) => offersOf(part, depth + 1, own));
    if (inner.some(({ value }) => value !== undefined)) return inner;
    return own.value !== undefined || own.availability ? [own] : inner;
  }

  const isProduct = (item: Item): boolean => /Product|Vehicle|\bCar\b|Book/i.test(valuesOf(item, '@type').join());
  const described = subjects
    .map((item) => ({ item, offers: offersOf(item, 0) }))
    .filter(({ offers }) => offers.length > 0);
  const products = described.some(({ item }) => isProduct(item))
    ? described.filter(({ item }) => isProduct(item))
    : described;
  const scores = products.map(({ item, offers }) => {
    if (products.length === 1) return 0;
    const name = textOf(item, 'name')?.toLowerCase();
    const isAtAddress = offers.some(({ urls }) => urls.some((url) => addressMatch(url, page.url) > 0));
    return (isAtAddress ? 1000 : 0) + (name && page.title().toLowerCase().includes(name) ? name.length : 0);
  });
  const main = products[scores.indexOf(scores.reduce((a, b) => Math.max(a, b), 0))];
  if (!main) return undefined;
  // Variants may stand side by side, each as a product that names its group.
  const groupOf = ({ item }: typeof main): string | undefined =>
    textOf(item, 'inProductGroupWithID') ?? textOf(item, 'isVariantOf');
  const variants = groupOf(main) ? products.filter((each) => groupOf(each) === groupOf(main)) : [main];
  return bestOffer(
    variants.flatMap(({ offers }) => offers),
    page.url,
  );
}

function subjectsIn(values: readonly unknown[], depth: number): Item[] {
  if (depth > DEEPEST) return [];
  return listOf(values)
    .filter(isItem)
    .flatMap((item) => [
      item,
      ...subjectsIn(
        SUBJECTS.map((name) => item[name]),
        depth + 1,
      ),
    ]);
}

function offerOf(item: Item, specifications: readonly Item[], outer?: Offer): Offer {
  const payable = specifications.filter(
    (each) =>
      !OTHER_PRICE.test(`${textOf(each, 'priceType')} ${textOf(each, 'priceComponentType')}`) &&
      !/Delivery|Payment/.test(textOf(each, '@type') ?? '') &&
      !each.validForMemberTier,
  );
  const sources = [
    item,
    ...payable.toSorted((a, b) => Number('referenceQuantity' in a) - Number('referenceQuantity' in b)),
  ];
  const stated = sources.map((each) => textOf(each, 'priceCurrency')).find(Boolean);
  const currency = stated ? currencyOf(stated.length === 3 ? stated.toUpperCase() : stated) : outer?.currency;
  const price = sources
    .flatMap((each) => ['price', 'lowPrice', 'minPrice'].map((name) => statedPrice(textOf(each, name), currency)))
    .find(Boolean);
  return {
    value: price?.value,
    highPrice: statedPrice(textOf(item, 'highPrice'), currency)?.value,
    currency: currency ?? price?.currency,
    availability: statedAvailability(textOf(item, 'availability')) ?? outer?.availability,
    urls: [textOf(item, 'url') ?? [], outer?.urls ?? []].flat(),
    isUsed: /Used|Refurbished|Damaged/i.test(textOf(item, 'itemCondition') ?? '') || Boolean(outer?.isUsed),
  };
}

/** The standard asks for `1299.00`, but shops also write `1.299,00 €`. A price of 0 stands for one that is not known. */
function statedPrice(text: string | undefined, currency?: string): Reading | undefined {
  if (!text) return undefined;
  const isPlain = /^\d+(?:\.\d+)?$/.test(text) && !(/^\d{1,3}\.\d{3}$/.test(text) && decimalsOf(currency) === 0);
  const numbers = isPlain ? [] : numbersIn(text);
  const number = numbers.find(({ isPrice }) => isPrice) ?? numbers[0];
  const value = isPlain ? Number(text) : number?.readings[0];
  return value && value > 0 && Number.isFinite(value) ? { value, currency: number?.currency } : undefined;
}

/** 0 for another page. Else 1, and 1 more for each parameter, such as `variant=2`, and for a fragment that both have. */
function addressMatch(address: string, pageAddress: string): number {
  const [url, page] = [URL.parse(address, pageAddress || undefined), URL.parse(pageAddress)];
  if (!url || !page || url.pathname.replace(/\/$/, '') !== page.pathname.replace(/\/$/, '')) return 0;
  const shared = [...url.searchParams].filter(([name, value]) => page.searchParams.get(name) === value);
  return 1 + shared.length + Number(url.hash !== '' && url.hash === page.hash);
}

function bestOffer(offers: readonly Offer[], pageUrl: string): StatedOffer | undefined {
  const firstCurrency = offers.find(({ value }) => value !== undefined)?.currency;
  // Lower is better, and an earlier entry outweighs all later ones.
  const rank = ({ urls, isUsed, currency, availability, value }: Offer): number[] => [
    -Math.max(0, ...urls.map((url) => addressMatch(url, pageUrl))),
    Number(isUsed),
    Number(value === undefined),
    Number(currency !== firstCurrency),
    availability === 'in-stock' ? 0 : availability === 'out-of-stock' ? 2 : 1,
    value ?? 0,
  ];
  const [best] = offers
    .map((offer) => ({ offer, rank: offers.length > 1 ? rank(offer) : [] }))
    .sort((a, b) => a.rank.map((each, index) => each - (b.rank[index] ?? 0)).find(Boolean) ?? 0);
  if (!best) return undefined;
  const { value, currency, availability } = best.offer;
  const ranges = offers.flatMap(({ value: low, highPrice }) => (low ? [[low, highPrice ?? low] as const] : []));
  return { value, currency, availability, ranges };
}
