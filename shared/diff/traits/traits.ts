import * as v from 'valibot';
import { shorten } from '../../text/format.ts';

const text = v.pipe(v.string(), v.maxLength(1000));
const texts = v.pipe(v.array(text), v.maxLength(50));

/** What a picked or ignored part of a page is recognised by. */
export const traitsSchema = v.object({
  /** The start of its own text, and what kind of text that is. */
  text,
  shape: v.picklist(['empty', 'price', 'number', 'line', 'section']),
  /** The nearest words before it. */
  label: text,
  /** The first text of its row or list item, or else the heading above it. */
  heading: text,
  /** The header of its table column. */
  column: text,
  /** The neighbouring texts, the nearest first. */
  before: texts,
  after: texts,
  tag: text,
  /** Its own id and classes, and the tags and classes of its nearest ancestors. */
  names: texts,
  path: texts,
  /** It is number `index` of the `count` parts that have this tag, these names and this path. */
  index: v.number(),
  count: v.number(),
  /** It opens a list, so it stands for whichever entry comes first. */
  leadsList: v.optional(v.boolean()),
  /** How far the most similar of those other parts agreed with it, from 0 to 1. A match must do better. */
  rival: v.optional(v.object({ context: v.number(), wording: v.number() })),
});

/** Marks a selector of `only` or `exclude` as one part that the user pointed at. */
export const pickSchema = v.object({
  selector: v.string(),
  /** How the part has looked, the latest first. Empty until it is learned from a copy of the page. */
  traits: v.pipe(v.array(traitsSchema), v.maxLength(10)),
});

export type Traits = v.InferOutput<typeof traitsSchema>;
export type RegionPick = v.InferOutput<typeof pickSchema>;

/** Such as `“£49.00” after “Kettle”`. */
export function describeTraits({ text, tag, label }: Traits): string {
  return (text ? `“${shorten(text, 40)}”` : `<${tag}>`) + (label && ` after “${shorten(label, 40)}”`);
}
