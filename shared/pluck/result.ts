import * as v from 'valibot';
import { wholeWordCounter } from '../diff/noise/whole-words.ts';
import { outlineSchema } from '../obstacles/outline.ts';
import { drawingSchema } from '../render/choice.ts';
import { isAddressField, type PluckTarget, recipeSchema } from './target.ts';

const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8e15));

const itemSchema = v.object({
  /** Plain text, one for each field. */
  values: v.array(v.string()),
  /** The fields as the page wrote them, where any holds tags. Not sanitised. */
  markup: v.optional(v.array(v.string())),
  /** When it first appeared. */
  found: time,
  /** Stays the same from check to check. A repeat on the page has the id of the item that it repeats. */
  id: v.optional(v.string()),
});

const goneSchema = v.object({ values: v.array(v.string()), found: time, id: v.string(), left: time });

/** A recipe that finds a target's last items on its redesigned page. */
const repairSchema = v.object({
  recipe: recipeSchema,
  /** How many of them it finds. */
  found: v.number(),
  /** The fields that it does not find. */
  missing: v.array(v.string()),
});

/** What is known of a target. A failure leaves all but `checked` and `failure` as they were. */
export const resultSchema = v.object({
  checked: time,
  retrieved: v.optional(time),
  updated: v.optional(time),
  /** The first retrieval. Items found then are not marked as new. */
  began: v.optional(time),
  failure: v.optional(
    v.object({
      code: v.string(),
      message: v.string(),
      isJudged: v.optional(v.boolean()),
      /** The `stepsKey` of the steps whose sign-in was refused. */
      refusedSteps: v.optional(v.string()),
      repair: v.optional(repairSchema),
    }),
  ),
  /** A summary of the last good page, used to recognise an outage notice in its place. */
  outline: v.optional(outlineSchema),
  /** The code of a failure that the user has confirmed to be the real page. */
  accepted: v.optional(v.string()),
  fields: v.array(v.string()),
  items: v.array(itemSchema),
  /** Items that have left the page, so that one that comes back is not new. */
  gone: v.optional(v.array(goneSchema)),
  /** The parameters of its addresses that were seen to change at each load. */
  volatile: v.optional(v.array(v.string())),
  /** Where relative addresses in `markup` start. */
  base: v.optional(v.string()),
  /** A hash of the address and recipe. `etag` and `lastModified` hold only while it is the same. */
  recipe: v.optional(v.string()),
  etag: v.optional(v.string()),
  lastModified: v.optional(v.string()),
  /** How the page of a target without a recipe was read. */
  drawing: v.optional(drawingSchema),
  /** For a target that tracks the whole page. */
  page: v.optional(v.object({ fingerprint: v.string(), blocks: v.array(v.string()) })),
});

export type Repair = v.InferOutput<typeof repairSchema>;
export type PluckItem = v.InferOutput<typeof itemSchema>;
export type PluckResult = v.InferOutput<typeof resultSchema>;
export type Extraction = Pick<PluckResult, 'fields' | 'base' | 'page'> & {
  readonly items: Omit<PluckItem, 'found' | 'id'>[];
};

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

export function describeRepair({ found, missing }: Repair): string {
  const without = missing.length > 0 ? `, but not their ${missing.join(' or ')}` : '';
  return `Sitewake found ${found} of its last items in the new layout${without}.`;
}
