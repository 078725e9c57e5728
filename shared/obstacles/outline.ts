import * as v from 'valibot';
import type { PageSummary } from './page-summary.ts';

/** As much of a good copy as is needed to tell later that its main content has gone. */
export const outlineSchema = v.object({
  /** After redirects. */
  url: v.string(),
  title: v.string(),
  /** The heading of the whole page, not that of an item in a list. */
  heading: v.optional(v.object({ text: v.string(), level: v.number() })),
  lines: v.array(v.string()),
  reloads: v.boolean(),
});

export type ContentOutline = v.InferOutput<typeof outlineSchema>;

export function outlineOf({ title, headings, lines, refresh }: PageSummary, url: string): ContentOutline {
  const level = headings.reduce((highest, heading) => Math.min(highest, heading.level), Infinity);
  const [first, second] = headings.filter((heading) => heading.level === level && heading.text);
  const heading = first && !second ? { text: first.text, level } : undefined;
  return { url, title, heading, lines, reloads: refresh !== undefined };
}
