import { type Block, NODE_BOUNDARY } from '../../blocks/block.ts';
import { PARSED_PAGE } from '../../blocks/node-reader.ts';
import { readBlocks } from '../../blocks/read-blocks.ts';
import type { PageElement } from '../../html/tree.ts';
import { numbersIn } from '../../text/numbers.ts';
import { isFormerPrice } from './former-prices.ts';

/** A block's text with each price in one piece, and without the prices that are struck out. */
export interface PriceLine {
  readonly block: Block;
  text: string;
  /** The text that is struck out. */
  readonly struck: string;
}

export const COUNT_AFTER =
  /^\s*(?:in stock|left|available|sold|reviews?|ratings?|stars?|items?|pcs|(?:interest-free )?payments|stück|auf lager|en stock|bewertungen|avis)\b/i;
const CENTS = /^\s*\d\d(?![.,]?\d)\s*[^\s\d%]{0,3}\s*$/;
const ENDS_IN_WHOLE = /(?<![\d.,])(?:\d{1,3}(?:[.,'’\s]\d{3})+|\d+)\s*([.,€])?\s*$/;

/** Joins `$89` and `99` as `$89.99`. Undefined when the two are not a price and its cents. */
function withCents(text: string, piece: string, isRaised: boolean): string | undefined {
  if (/^\s*€\d\d\s*$/.test(piece)) return withCents(`${text}€`, piece.replace('€', ''), isRaised);
  const whole = CENTS.test(piece) && ENDS_IN_WHOLE.exec(text.slice(-30));
  if (!whole) return undefined;
  const start = text.trimEnd().replace(/\s*[.,€]$/, '');
  const joined = `${start}.${piece.trim()}${whole[1] === '€' ? ' €' : ''}`;
  return isRaised || whole[1] || numbersIn(joined.slice(-40)).at(-1)?.isPrice ? joined : undefined;
}

function lineOf(block: Block, struckClasses?: ReadonlySet<string>): PriceLine {
  const { raw, spans, marks } = block;
  if (!/\p{Nd}/u.test(raw)) return { block, text: raw.replaceAll(NODE_BOUNDARY, ' ').trim(), struck: '' };
  const styled = marks.filter(({ kind }) => kind === 'struck' || kind === 'sub-sup');
  const pieces = spans.map(({ start, end }) => raw.slice(start, end).replaceAll(NODE_BOUNDARY, ''));
  const parts: string[] = [];
  let struck = '';
  for (const [index, span] of spans.entries()) {
    const piece = pieces[index] ?? '';
    const isIn = (wanted: string): boolean =>
      styled.some(({ kind, start, end }) => kind === wanted && start < span.end && end > span.start);
    if (isIn('struck') || (piece.length < 40 && isFormerPrice(span.node, struckClasses))) {
      struck += piece;
      continue;
    }
    const text = parts.pop() ?? '';
    const beforeCurrency =
      CENTS.test(piece) && numbersIn(`0 ${pieces[index + 1]?.slice(0, 6) ?? pieces[index + 2] ?? ''}`)[0]?.isPrice;
    const isCount = !isIn('sub-sup') && COUNT_AFTER.test(pieces.slice(index + 1, index + 3).join(''));
    const priced = !isCount && withCents(text, piece, isIn('sub-sup') || Boolean(beforeCurrency));
    const isFootnote = isIn('sub-sup') && /^\s*\d\)?\s*$/.test(piece);
    const continues = /\d$/.test(text)
      ? /^[.,]/.test(piece) || (/^\d$/.test(piece) && /^\d$/.test(pieces[index - 1] ?? ''))
      : /\d[.,]$/.test(text);
    if (priced) parts.push(priced);
    else if (isFootnote) parts.push(text);
    else if (continues) parts.push(text + piece);
    else if (/^\s*[.,]\d\d\b/.test(piece)) parts.push(text.trimEnd() + piece.trimStart());
    // Only the end of a long line can be the start of a price.
    else if (text.length > 100 && piece.length > 20) parts.push(text, piece);
    else parts.push(`${text} ${piece}`);
  }
  return { block, text: parts.join(' ').replace(/\s+/g, ' ').trim(), struck };
}

/** Shops also give the sign, the whole number and the cents a box each. Those become one line. */
export function priceLinesOf(blocks: readonly Block[], struckClasses?: ReadonlySet<string>): PriceLine[] {
  const lines: PriceLine[] = [];
  const isSign = (text: string): boolean => text.length < 5 && numbersIn(`0 ${text}`)[0]?.end === text.length + 2;
  for (const line of blocks.map((block) => lineOf(block, struckClasses))) {
    const last = lines.at(-1);
    const isBeside =
      last && last.text.length < 15 && !line.block.cell && last.block.box.parent === line.block.box.parent;
    const needsSign = (text: string): boolean => /^[\d.,'’ ]+$/.test(text);
    const joined =
      isBeside &&
      ((needsSign(line.text) && isSign(last.text)) || (needsSign(last.text) && isSign(line.text))
        ? `${last.text} ${line.text}`
        : withCents(last.text, line.text.replace(/^[.,]/, ''), /^[.,]/.test(line.text)));
    if (last && joined) last.text = joined;
    else lines.push(line);
  }
  return lines;
}

/** The text of one element, read in the same way. */
export function priceTextOf(element: PageElement): string {
  return priceLinesOf(readBlocks(PARSED_PAGE, element).blocks)
    .map(({ text }) => text)
    .join(' ');
}
