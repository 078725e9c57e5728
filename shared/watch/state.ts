import * as v from 'valibot';
import { imageDigestSchema, volatileAddressSchema } from '../diff/noise/address-evidence.ts';
import { type Drawing, drawingSchema, isDrawn } from '../render/choice.ts';
import { HOUR } from '../text/duration.ts';
import type { TroubleCode } from '../trouble-code.ts';
import { readingSchema } from './price/reading.ts';
import type { Watch } from './watch.ts';

const failureSchema = v.object({
  /** `NEEDS_USER` in check/failure.ts lists the codes that raise an alert at once. */
  code: v.custom<TroubleCode>((code) => typeof code === 'string'),
  message: v.string(),
  /** Where a `moved` page went. */
  movedTo: v.optional(v.string()),
  /** The failure was inferred from the page's text, so the user may accept the page anyway. */
  isJudged: v.optional(v.boolean()),
  /** When this run of failed checks began, and how many there have been. */
  since: v.number(),
  count: v.number(),
  /** The server asked not to be called before then. */
  retryAt: v.optional(v.number()),
  /** The code of the failure that the user was last told of. */
  alerted: v.optional(v.string()),
  /** The `stepsKey` of the steps, with their secrets, whose sign-in was refused. */
  refusedSteps: v.optional(v.string()),
});

/** What the next check needs to know. It is stored together with the baseline, and starts as `{}`. */
export const watchStateSchema = v.object({
  checkedAt: v.optional(v.number()),
  changedAt: v.optional(v.number()),
  etag: v.optional(v.string()),
  lastModified: v.optional(v.string()),
  /** The baseline is known to be content, and no refresh or frame that leads to it. */
  isContent: v.optional(v.boolean()),
  /** The address, regions and charset with which the baseline was last read. */
  fits: v.optional(v.string()),
  /** Fingerprints of recent states, the newest last. */
  seen: v.optional(v.array(v.object({ fingerprint: v.string(), at: v.number() }))),
  /** Parts of addresses that differ from one fetch to the next, and so do not count. */
  volatileAddresses: v.optional(v.array(volatileAddressSchema)),
  /** Of the images that were fetched to see whether they changed, the newest last. */
  imageDigests: v.optional(v.array(imageDigestSchema)),
  /** The price or number in the baseline. */
  reading: v.optional(readingSchema),
  /** The highest reading since the last alert, from which `fallsBy` is measured. */
  peak: v.optional(readingSchema),
  /** Tells the user what cannot be seen in the baseline, such as the text of a scan. */
  blindSpot: v.optional(v.string()),
  drawing: v.optional(drawingSchema),
  failure: v.optional(failureSchema),
});

export type WatchFailure = v.InferOutput<typeof failureSchema>;
export type WatchState = v.InferOutput<typeof watchStateSchema>;

/** The addresses with volatile parts, for showing to the user. Each such part is a `*`. */
export function volatilePatterns({ volatileAddresses = [] }: WatchState, now: number): string[] {
  return [...new Set(volatileAddresses.filter(({ until }) => until > now).map(({ pattern }) => pattern))];
}

export const DEFAULT_INTERVAL_MS = HOUR;
const LONGEST_BACK_OFF_MS = 6 * HOUR;

/** Each further failure doubles the wait, up to a cap. Zero for a watch that was never checked. */
export function nextCheckAt({ checkedAt, failure }: WatchState, intervalMs: number = DEFAULT_INTERVAL_MS): number {
  if (checkedAt === undefined) return 0;
  const backOff = failure ? Math.min(intervalMs * 2 ** (failure.count - 1), LONGEST_BACK_OFF_MS) : 0;
  return Math.max(checkedAt + Math.max(intervalMs, backOff), failure?.retryAt ?? 0);
}

/** Whether a watch's page is drawn, by its settings or by Sitewake's choice. */
export function isDrawnWatch(watch: Watch, { drawing }: WatchState): boolean {
  return requiredWay(watch) ? requiredWay(watch) === 'drawn' : isDrawn(drawing);
}

/** The way of reading that a watch's settings ask for, if any. */
export function requiredWay({ steps, method, rendered }: Watch): Drawing['way'] | undefined {
  if (steps?.length || rendered) return 'drawn';
  return method || rendered === false ? 'fetched' : undefined;
}

/** A sign-in that was refused is not tried again by itself, so that the account is not locked. */
export function pausesWatch({ failure }: WatchState): boolean {
  return failure?.code === 'sign-in-failed';
}

/** A watch that the user has paused is not failing, but one that a failure has paused is. */
export function isFailing(watch: Watch, state: WatchState): boolean {
  return state.failure !== undefined && (!watch.paused || pausesWatch(state));
}
