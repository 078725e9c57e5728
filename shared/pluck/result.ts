import * as v from 'valibot';
import { wholeWordCounter } from '../diff/noise/whole-words.ts';
import { outlineSchema } from '../obstacles/outline.ts';
import { isAddressField, type PluckTarget } from './target.ts';

const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8e15));

const itemSchema = v.object({
  /** Plain text, one for each field. */
  values: v.array(v.string()),
  /** The fields as the page wrote them, where any holds tags. Not sanitised. */
  markup: v.optional(v.array(v.string())),
  /** When it first appeared. */
  found: time,
});

/** What is known of a target. A failure leaves all but `checked` and `failure` as they were. */
export const resultSchema = v.object({
  checked: time,
  retrieved: v.optional(time),
  updated: v.optional(time),
  /** The first retrieval with this recipe. Items found then are not marked as new. */
  began: v.optional(time),
  failure: v.optional(v.object({ code: v.string(), message: v.string(), isJudged: v.optional(v.boolean()) })),
  /** A summary of the last good page, used to recognise an outage notice in its place. */
  outline: v.optional(outlineSchema),
  /** The code of a failure that the user has confirmed to be the real page. */
  accepted: v.optional(v.string()),
  fields: v.array(v.string()),
  items: v.array(itemSchema),
  /** Where relative addresses in `markup` start. */
  base: v.optional(v.string()),
  /** A hash of the address and recipe. `etag` and `lastModified` hold only while it is the same. */
  recipe: v.optional(v.string()),
  etag: v.optional(v.string()),
  lastModified: v.optional(v.string()),
  /** For a target that tracks the whole page. */
  page: v.optional(v.object({ fingerprint: v.string(), blocks: v.array(v.string()) })),
});

export type PluckItem = v.InferOutput<typeof itemSchema>;
export type PluckResult = v.InferOutput<typeof resultSchema>;
export type Extraction = Pick<PluckResult, 'fields' | 'base' | 'page'> & { readonly items: Omit<PluckItem, 'found'>[] };

/** A target with its result, once it has been checked. */
export interface TargetWithResult {
  readonly target: PluckTarget;
  readonly result?: PluckResult;
}

export function splitKeywords(text: string): string[] {
  return text.split(',').flatMap((word) => word.trim() || []);
}

/** The items that pass the target's keyword filters. They are all stored, so that a new filter needs no new fetch. */
export function shownItems<Row extends Pick<PluckItem, 'values'>>(
  { include = [], exclude = [] }: Pick<PluckTarget, 'include' | 'exclude'>,
  { fields, items }: { readonly fields: readonly string[]; readonly items: readonly Row[] },
): readonly Row[] {
  if (include.length + exclude.length === 0) return items;
  const wanted = wholeWordCounter(include, { wildcards: true });
  const unwanted = wholeWordCounter(exclude, { wildcards: true });
  const addresses = fields.map(isAddressField);
  const searched = addresses.map((isAddress) => !isAddress || !addresses.includes(false));
  return items.filter(({ values }) => {
    const text = values.filter((_, index) => searched[index]).join('\n');
    return (include.length === 0 || wanted(text) > 0) && unwanted(text) === 0;
  });
}
