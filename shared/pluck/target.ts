import * as v from 'valibot';
import { LIMITS } from '../limits.ts';

export const TARGET_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_-]{0,59}$/u;
export const FIELD_NAME = /^[\p{L}\p{N}_]+$/u;

const strings = v.optional(v.array(v.string()));

/** One page and what to take from it. With neither a regex nor a selector, the whole page is tracked. */
export const targetSchema = v.object({
  name: v.pipe(v.string(), v.regex(TARGET_NAME)),
  /** The heading on the Daily page. */
  title: v.optional(v.string()),
  url: v.pipe(v.string(), v.url(), v.regex(/^(?:https?|ftps?|gopher|news|nntp):/i)),
  /** In Perl's syntax. */
  regex: v.optional(v.string()),
  /** Names for the regex's groups, in their order. */
  fields: strings,
  selector: v.optional(v.string()),
  /** The fields of a selector's items. `from` is a selector within the item, an `@attribute`, or both. */
  parts: v.optional(v.array(v.object({ name: v.string(), from: v.string() }))),
  /** How many pages are read, by following "Next". */
  pages: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(LIMITS.pluckPages))),
  /** An item is shown when it holds one of `include`, if there are any, and none of `exclude`. */
  include: strings,
  exclude: strings,
});

export const recipeSchema = v.pick(targetSchema, ['regex', 'fields', 'selector', 'parts']);

export type PluckTarget = v.InferOutput<typeof targetSchema>;
export type Recipe = v.InferOutput<typeof recipeSchema>;

export function tracksWholePage({ regex, selector }: Recipe): boolean {
  return !regex && !selector;
}

/** webpluck's names have no underscore, so `image_url` cannot change what an old file means. */
export function isAddressField(name: string): boolean {
  return /(?:^|_)url$/i.test(name);
}

/** A name like `harbour-news` that is not among `taken`. */
export function nameFor(title: string, taken: readonly string[]): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]{1,15}/gu) ?? ['page'];
  const stem = words.slice(0, 3).join('-');
  const used = new Set(taken.map((name) => name.toLowerCase()));
  let name = stem;
  for (let number = 2; used.has(name); number++) name = `${stem}-${number}`;
  return name;
}

/** The fields of a selector that names none: the item's text and its first link. */
export const DEFAULT_PARTS: NonNullable<PluckTarget['parts']> = [
  { name: 'title', from: '' },
  { name: 'url', from: '@href' },
];
