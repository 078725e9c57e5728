import * as v from 'valibot';
import type { AddressEvidence } from './noise/address-evidence.ts';
import { pickSchema, traitsSchema } from './traits/traits.ts';

const strings = v.optional(v.array(v.string()));

/** One block that the user chose to ignore. `ignoreOffer` makes these from a change. */
export const ignoredBlockSchema = v.object({
  /** `numbers` masks the digits of blocks that match `text`. `block` ignores one that matches `text` or `traits`. */
  what: v.picklist(['block', 'numbers']),
  text: v.string(),
  traits: v.optional(traitsSchema),
  /** Only its numbers were seen to change, so a block with other words is not this one. */
  keepsWording: v.optional(v.boolean()),
  /** What release 0.1.0 stored instead of traits. */
  place: v.optional(v.string()),
});

/** What counts in a comparison. */
export const rulesSchema = v.object({
  /** CSS, XPath or JSONPath. One that matches nothing in the newer page is a Trouble with the code `region-missing`. */
  only: strings,
  exclude: strings,
  /** Those of the selectors that stand for one picked part, which is found by its traits. */
  picks: v.optional(v.array(pickSchema)),
  /** Whole words or phrases in any letter case. A block that contains one is ignored. */
  ignoreWords: strings,
  ignoreBlocks: v.optional(v.array(ignoredBlockSchema)),
  additionsOnly: v.optional(v.boolean()),
  /** Blocks of up to this many words never count. */
  tmin: v.optional(v.number()),
  /** `ignoreWords` does not apply to blocks of more words than this. */
  tmax: v.optional(v.number()),
});

export type IgnoredBlock = v.InferOutput<typeof ignoredBlockSchema>;
/** `evidence` is not stored with the rules. It comes from the state of a watch. */
export type Rules = v.InferOutput<typeof rulesSchema> & { readonly evidence?: AddressEvidence };

export const selectorsOf = ({ only = [], exclude = [] }: Rules): string[] => [...only, ...exclude];

export function leavesOutContent(rules: Rules): boolean {
  const { ignoreWords = [], ignoreBlocks = [], tmin = 0 } = rules;
  return selectorsOf(rules).length + ignoreWords.length + ignoreBlocks.length + tmin > 0;
}
