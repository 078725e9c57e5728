import { plainText } from '../../blocks/block.ts';
import { getOrCreate } from '../../get-or-create.ts';
import { hashOf } from '../../hash.ts';
import { fileOf, partsOf, pictureName, withoutHash } from '../noise/address-parts.ts';
import { isAddress, kindOf } from '../noise/address-values.ts';
import { elementOf } from '../noise/span-elements.ts';
import type { Annotation } from '../read/annotations.ts';
import type { Passage } from '../read/passage.ts';

/** One link or image on a page. */
export interface AddressUse {
  readonly passage: Passage;
  readonly annotation: Annotation;
  readonly address: string;
  /** The link's text or the image's alt text. */
  readonly text: string;
}

export type UsePair = readonly [before: AddressUse, after: AddressUse];

const ICON_PIXELS = 64;
/** Keeps the search for an image's element linear in a block of thousands of images. */
const MAX_SPANS = 200;

/** From the surest sign that two uses are one link to the weakest. */
const PAIRING_KEYS: readonly ((use: AddressUse) => string)[] = [
  ({ text, address }) => `${text}\n${outlineOf(address)}`,
  ({ address }) => outlineOf(address),
  ({ text, address }) => `${text}\n${withoutHash(pictureName(fileOf(partsOf(address))))}`,
  ({ text, passage }) => `${text}\n${plainText(passage.block.raw.slice(0, 80))}`,
  ({ text }) => text,
];

/** Pairs each link and image that lost its address with the one that probably took its place. */
export function pairAddresses(before: readonly Passage[], after: readonly Passage[]): UsePair[] {
  const annotated = (passages: readonly Passage[]): Passage[] =>
    passages.filter(({ annotations }) => annotations.length > 0);
  const differing = pairBy(annotated(before), annotated(after), ({ hash }) => hash).rest;
  if (differing.some(({ length }) => length === 0)) return [];
  let { rest } = pairBy(
    differing[0].flatMap(usesOf),
    differing[1].flatMap(usesOf),
    ({ text, annotation }) => text + annotation.key,
  );
  let found: UsePair[] = [];
  for (const keyOf of PAIRING_KEYS) {
    const pass = pairBy(...rest, (use) => use.annotation.kind + keyOf(use));
    found = found.concat(pass.pairs.filter(([one, other]) => one.address !== other.address));
    rest = pass.rest;
  }
  return found.sort(([, a], [, b]) => a.passage.index - b.passage.index);
}

/** Tells a use from others on its page by its text and its box, which outlast edits elsewhere. */
export function placeOf({ text, passage: { block } }: AddressUse): number {
  const { box } = block;
  return hashOf([text || [box.boxIndex, box.parent?.boxIndex], box.tag, box.className, box.parent?.className].join());
}

/** Whether the page shows an image at the size of an icon. */
export function isIcon({ passage, annotation }: AddressUse): boolean {
  if (annotation.kind !== 'image' || passage.block.spans.length > MAX_SPANS) return false;
  const span = passage.block.spans.find(({ start, end }) => start <= annotation.start && annotation.start < end);
  const sizes = (span && elementOf(span))?.attrs.filter(({ name }) => name === 'width' || name === 'height') ?? [];
  return sizes.length > 0 && sizes.every(({ value }) => Number(value.replace(/px$/, '') || Number.NaN) <= ICON_PIXELS);
}

/** Pairs items of equal keys in order, and gives the rest of each side. */
function pairBy<Item>(
  olds: Item[],
  news: Item[],
  keyOf: (item: Item) => string | number,
): { pairs: [Item, Item][]; rest: [Item[], Item[]] } {
  if (olds.length === 0 || news.length === 0) return { pairs: [], rest: [olds, news] };
  const waiting = new Map<string | number, Item[]>();
  for (const item of olds.toReversed()) getOrCreate(waiting, keyOf(item), () => []).push(item);
  const pairs: [Item, Item][] = [];
  const added: Item[] = [];
  for (const item of news) {
    const old = waiting.get(keyOf(item))?.pop();
    if (old) pairs.push([old, item]);
    else added.push(item);
  }
  const paired = new Set(pairs.map(([old]) => old));
  return { pairs, rest: [olds.filter((item) => !paired.has(item)), added] };
}

function usesOf(passage: Passage): AddressUse[] {
  return passage.annotations.flatMap((annotation) => {
    const { target, start, end } = annotation;
    if (!target) return [];
    const text = plainText(target.mark.label ?? passage.block.raw.slice(start, Math.min(end, start + 200)));
    return { passage, annotation, address: target.address, text };
  });
}

/** The path, and the parameters that are words or wrapped addresses. */
function outlineOf(address: string): string {
  if (!address.includes('?')) return address;
  const { origin, segments, parameters } = partsOf(address);
  const kept = [...parameters.values()].flatMap((value) =>
    isAddress(value) ? (value.split('?', 1)[0] ?? '') : kindOf(value) === 'plain' ? value : [],
  );
  return origin + segments.join('/') + (kept.length > 0 ? `?${kept.join('&')}` : '');
}
