import { type Block, NODE_BOUNDARY } from '../../blocks/block.ts';
import type { Mask } from './masks.ts';

/** The ending of a rounded count, as in 1.2K, 3 Mio. and 500+. A lone "m" after a space is a unit. */
const MAGNITUDE = String.raw`(?:(?:[ \u00a0\u202f${NODE_BOUNDARY}]*(?:[kKMB]|bn|mn|mil|mln|(?:Tsd|Mio|Mrd|тыс|млн)\.?|thousand|[mb]illion)|m)(?![\p{L}\p{N}])|[千万萬億亿천만])?\+?`;
/** A counter may have each digit in an element of its own. */
const DIGITS = String.raw`\p{Nd}+(?:[.,:'\u00a0\u202f${NODE_BOUNDARY}]{1,3}\p{Nd}+| \p{Nd}{3}(?!\p{Nd}))*`;
const NUMBER = new RegExp(String.raw`(?:(?<![\p{L}\p{N}])[-+−])?${DIGITS}${MAGNITUDE}`, 'gu');
const IN_PATTERN = new RegExp(`#(?: #)*${MAGNITUDE}`, 'gu');

export function numberMasksOf({ raw }: Block): Mask[] {
  return Array.from(raw.matchAll(NUMBER), ({ 0: number, index }) => ({
    start: index,
    end: index + number.length,
    key: '⟦number⟧',
  }));
}

/** The text with `#` for each number. It also updates a pattern such as "#K views", which release 0.1.0 stored. */
export function numberPattern(text: string): string {
  return text.replace(NUMBER, '#').replace(IN_PATTERN, '#');
}
