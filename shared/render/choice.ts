import * as v from 'valibot';
import { DAY, HOUR } from '../text/duration.ts';
import { badValue, yesOrNo } from '../text/values.ts';
import type { RequestReport } from './in-page/activity.ts';

/**
 * Why a page may need its scripts, the strongest sign first. A `shell` has no main content but a placeholder. The others
 * have some, and also a `placeholder`, an empty `mount` point, or a `script` that fetches or writes.
 */
export const SIGNS = ['shell', 'placeholder', 'mount', 'script'] as const;
export type Sign = (typeof SIGNS)[number];

/** How the stored copy of a page was read, and what is known of its scripts. */
export const drawingSchema = v.object({
  /** The first release's drawings are `partly-drawn`: they lack frames, and the marks of what style sheets hide. */
  way: v.picklist(['fetched', 'drawn', 'partly-drawn']),
  /** The `stepsKey` of the steps that came first. */
  steps: v.optional(v.string()),
  /** When to ask again whether the page needs its scripts. */
  askAt: v.optional(v.number()),
  sign: v.optional(v.picklist(SIGNS)),
  /** The drawing that the sign asked for said `nothing-more`, or there was `no-browser` for it. */
  trial: v.optional(v.picklist(['nothing-more', 'no-browser'])),
});

export type Drawing = v.InferOutput<typeof drawingSchema>;

export const ASK_AGAIN_MS = 7 * DAY;

export const NO_BROWSER_NOTE =
  'Its scripts may draw more than was read. Install Chromium, Chrome, Edge, Brave or Vivaldi to have that read too.';

/** Reads `yes`, `no` or `auto`. Undefined leaves the choice to Sitewake. */
export function parseRendered(value: string): boolean | undefined {
  try {
    return /^auto$/i.test(value) ? undefined : yesOrNo(value);
  } catch {
    throw badValue(`"${value}" is not one of yes, no, auto.`);
  }
}

export function isDrawn(drawing: Drawing | undefined): boolean {
  return drawing !== undefined && drawing.way !== 'fetched';
}

export function isTimeToAsk(drawing: Drawing | undefined, now: number): boolean {
  return (drawing?.askAt ?? 0) <= now;
}

export function isStrongerSign(sign: Sign | undefined, than: Sign | undefined): boolean {
  return sign !== undefined && (than === undefined || SIGNS.indexOf(sign) < SIGNS.indexOf(than));
}

/** After a drawing that said nothing more. A page that read data for an empty list may fill that list at any time. */
export function afterEmptyTrial(sign: Sign | undefined, requests: RequestReport | undefined, now: number): Drawing {
  const wait = !requests?.answered ? ASK_AGAIN_MS : sign === 'shell' ? 0 : sign === 'script' ? DAY : HOUR;
  return { way: 'fetched', sign, trial: 'nothing-more', askAt: now + wait };
}
