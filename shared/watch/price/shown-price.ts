import type { Block, Box } from '../../blocks/block.ts';
import { getOrCreate } from '../../get-or-create.ts';
import { attributeOf, childrenOf, isElement, type PageElement } from '../../html/tree.ts';
import { type Amount, amountsIn, struckValues } from './amounts.ts';
import { availabilityIn, BUY_BUTTON } from './availability.ts';
import { elementsAround, struckClassesIn } from './former-prices.ts';
import { type PriceLine, priceLinesOf } from './price-lines.ts';
import type { PricePage } from './price-page.ts';
import type { Availability, Finding, Reading } from './reading.ts';

/** A page's own price, with what tells whether to believe it before the page's markup. */
export interface ShownPrice {
  readonly reading: Reading;
  /** Its line. */
  readonly text: string;
  /** It stands by the heading, and is named a price or has a line to itself. */
  readonly isProminent: boolean;
  /** The prices around it that can be paid, and those that are struck out or set aside. */
  readonly current: readonly number[];
  readonly former: readonly number[];
}

const SHORT_LINE = 80;
/** In blocks. */
const NEAR = { heading: 12, price: 6 } as const;
const ELSEWHERE =
  /(?:^|[\s_-])(?:related|recommend\w*|upsells?|cross-?sells?|similar|recently|mini-?cart|cart-drawer|announcement)(?:[\s_-]|$)/i;
/** A number with cents, or one that stands alone but for what may be an unknown currency. */
const BARE_PRICE = /^[\d.,'’ ]+\p{L}{0,3}[.-]?$|^\D{0,12}[\d.,'’ ]+[.,]\d\d(?![\d.]).{0,20}$/u;
const PRICE_NAME = /price|preis|prix|precio|prezzo|prijs|pris\b/i;

function readLines({ blocks, document, converted }: PricePage, expected?: number): [PriceLine[], Amount[]] {
  const html = childrenOf(document).find(isElement);
  const struckClasses = converted.html.includes('line-through') ? struckClassesIn(document) : undefined;
  const lines = priceLinesOf(blocks, struckClasses);
  return [lines, amountsIn(lines, { expected, language: html && attributeOf(html, 'lang') })];
}

function isInside({ block }: PriceLine, matches: (element: PageElement) => boolean): boolean {
  return block.spans.slice(0, 8).some(({ node }) => elementsAround(node, 3).some(matches));
}

function isNamedPrice(line: PriceLine): boolean {
  return isInside(line, ({ attrs }) => attrs.some(({ name, value }) => name !== 'href' && PRICE_NAME.test(value)));
}

function availabilityOf(lines: readonly PriceLine[]): Availability | undefined {
  // One size in a menu may be sold out while the product is not.
  const short = lines.filter(
    ({ text, block }) => text.length < SHORT_LINE && block.box.tag !== 'option' && !text.endsWith('?'),
  );
  const button = short.find(({ text, block }) => block.control && BUY_BUTTON.test(text));
  const canBuy = button && !isInside(button, (each) => attributeOf(each, 'disabled') !== undefined);
  // Themes print "Sold out" on every product's badge and every size's label, and hide it with a linked style sheet.
  const mayBeHidden = (line: PriceLine): boolean =>
    isInside(line, (each) => each.tagName === 'label' || /badge|swatch/i.test(attributeOf(each, 'class') ?? ''));
  for (const line of short) {
    const availability = availabilityIn(line.text);
    if (availability && !(canBuy && mayBeHidden(line))) return availability;
  }
  if (canBuy) return 'in-stock';
  // A button is also disabled until a size is chosen.
  return button && !lines.some(({ block }) => block.box.tag === 'option') ? 'out-of-stock' : undefined;
}

/** The price, or else the number, in the watched parts of a page. `expected` is a value of about its size. */
export function readWatchedNumber(page: PricePage, expected?: number): Finding | undefined {
  const [lines, amounts] = readLines(page, expected);
  const availability = availabilityOf(lines);
  const hasPrices = amounts.some(({ isPrice }) => isPrice) || lines.some(({ struck }) => /\p{Sc}/u.test(struck));
  const numbers = amounts.filter(({ isPrice }) => isPrice || !hasPrices);
  const withRole = (role: Amount['role']): Amount[] => numbers.filter((amount) => amount.role === role);
  const candidates =
    [withRole('main'), withRole('rate'), availability === 'out-of-stock' && hasPrices ? [] : numbers].find(
      ({ length }) => length > 0,
    ) ?? [];
  const main = candidates.find(({ line }) => isNamedPrice(line)) ?? candidates[0];
  if (!main) return availability === 'out-of-stock' ? { reading: { availability }, values: [] } : undefined;
  // Several prices of one shape are a list, in which each counts.
  const shapeOf = ({ line: { block } }: Amount): string => `${block.box.tag} ${block.box.className}`;
  const isPicked = Boolean(page.rules.only?.length);
  const listed = candidates.filter((amount) => !isPicked || !main.isPrice || shapeOf(amount) === shapeOf(main));
  return {
    reading: { value: main.value, currency: main.currency, availability: main.isPrice ? availability : undefined },
    values: listed.map(({ value, line }) => ({ value, block: line.block })),
    isAside: main.role === 'aside',
  };
}

/** The price and stock that a page shows for its own product, and not for those that it recommends. */
export function readMainPrice(page: PricePage): ShownPrice | undefined {
  const heading = page.blocks.find((block) => block.box.tag === 'h1' && !isInLink(block));
  const own = boxesAround(heading ? [heading] : []);
  const blocks = page.blocks.filter((block) => !isApartIn(block, own, isBoilerplate));
  const [allLines, amounts] = readLines({ ...page, blocks });
  const isElsewhere = otherProductFinder(allLines, amounts, own);
  const distance = ({ block }: PriceLine): number => {
    const after = block.index - (heading?.index ?? 0);
    return after >= 0 ? after : -4 * after;
  };
  const score = ({ line, role, isPrice }: Amount): number =>
    distance(line) + (isNamedPrice(line) ? 0 : 15) + (role === 'rate' ? 1000 : 0) + (isPrice ? 0 : 2000);
  const [main] = amounts
    .filter(({ role, value, line }) => role !== 'aside' && value > 0 && !isElsewhere(line.block))
    .filter(({ isPrice, line }) =>
      isPrice ? line.text.length < SHORT_LINE || isNamedPrice(line) : BARE_PRICE.test(line.text) && isNamedPrice(line),
    )
    .map((amount) => ({ amount, score: score(amount) }))
    .sort((a, b) => a.score - b.score)
    .map(({ amount }) => amount);
  const nearby = allLines.filter(
    (line) => distance(line) < (main ? distance(main.line) : 0) + 30 && !isElsewhere(line.block),
  );
  const availability = availabilityOf(nearby.sort((a, b) => distance(a) - distance(b)));
  if (!main && !availability) return undefined;
  const isBeside = ({ block }: PriceLine): boolean =>
    Math.abs(block.index - (main?.line.block.index ?? Infinity)) <= NEAR.price && !isElsewhere(block);
  const beside = amounts.filter(({ line, isPrice }) => isPrice && isBeside(line));
  const valuesOf = (role: Amount['role']): number[] => beside.flatMap((each) => (each.role === role ? each.value : []));
  const isByHeading = heading && main?.isPrice && main.role === 'main' && distance(main.line) <= NEAR.heading;
  return {
    reading: { value: main?.value, currency: main?.currency, availability },
    text: main?.line.text ?? '',
    isProminent: Boolean(isByHeading && (isNamedPrice(main.line) || !/\p{L}{5}/u.test(main.line.text))),
    current: valuesOf('main'),
    former: [...valuesOf('aside'), ...allLines.filter(isBeside).flatMap((line) => struckValues(line, {}))],
  };
}

function isInLink({ marks }: Block): boolean {
  return marks.some(({ kind }) => kind === 'link');
}

function boxesAround(blocks: readonly Block[]): Set<Box> {
  const boxes = new Set<Box>();
  for (const block of blocks)
    for (let box: Box | undefined = block.box; box && !boxes.has(box); box = box.parent) boxes.add(box);
  return boxes;
}

/** Whether the block is in a box that `matches`, other than the product's `own` boxes, which hold its heading. */
function isApartIn(block: Block, own: ReadonlySet<Box>, matches: (box: Box) => boolean): boolean {
  for (let box: Box | undefined = block.box; box && !own.has(box); box = box.parent) if (matches(box)) return true;
  return false;
}

/** The site's menus, side bars and footer, which are most of a shop's page. */
function isBoilerplate({ tag, parent }: Box): boolean {
  return tag === 'nav' || tag === 'footer' || ((tag === 'header' || tag === 'aside') && parent?.tag === 'body');
}

/** Tells the blocks of recommendations and cards. A card has a link and a price, and a neighbour of its own shape. */
function otherProductFinder(
  lines: readonly PriceLine[],
  amounts: readonly Amount[],
  own: ReadonlySet<Box>,
): (block: Block) => boolean {
  const linked = boxesAround(lines.map(({ block }) => block).filter(isInLink));
  const priced = boxesAround(amounts.filter(({ isPrice }) => isPrice).map(({ line }) => line.block));
  const cards = new Map<Box | undefined, Map<string, number>>();
  const shapeOf = ({ tag, className }: Box): string => `${tag} ${className.split(' ', 1)[0]}`;
  const mayBeCard = (box: Box): boolean => priced.has(box) && (linked.has(box) || box.tag === 'a') && !own.has(box);
  for (const box of [...priced].filter(mayBeCard)) {
    const shapes = getOrCreate(cards, box.parent, () => new Map<string, number>());
    shapes.set(shapeOf(box), (shapes.get(shapeOf(box)) ?? 0) + 1);
  }
  const isOther = (box: Box): boolean =>
    ELSEWHERE.test(box.className) || (mayBeCard(box) && (cards.get(box.parent)?.get(shapeOf(box)) ?? 0) > 1);
  return (block) => isApartIn(block, own, isOther);
}
