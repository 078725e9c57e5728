import * as v from 'valibot';

const strings = v.optional(v.array(v.string()));

/** One block that the user chose to ignore. `ignoreOffer` makes these from a change. */
export const ignoredBlockSchema = v.object({
  /** `numbers` masks the digits in blocks that read like `text`; `block` silences whatever stands at `place`. */
  what: v.picklist(['block', 'numbers']),
  text: v.string(),
  place: v.optional(v.string()),
});

/** What counts in a comparison. */
export const rulesSchema = v.object({
  /** CSS selectors. One that matches nothing in the newer page is a Trouble with the code `region-missing`. */
  only: strings,
  exclude: strings,
  /** Whole words or phrases in any letter case. They silence the block that holds them. */
  ignoreWords: strings,
  ignoreBlocks: v.optional(v.array(ignoredBlockSchema)),
  additionsOnly: v.optional(v.boolean()),
  /** Blocks of up to this many words never count. */
  tmin: v.optional(v.number()),
  /** Blocks of more words than this escape `ignoreWords`. */
  tmax: v.optional(v.number()),
});

export type IgnoredBlock = v.InferOutput<typeof ignoredBlockSchema>;
export type Rules = v.InferOutput<typeof rulesSchema>;
