// What a browser and the host tell each other about a watch. docs/reference/schedule.md explains the rules.
import * as v from 'valibot';
import { type CheckReport, checkReportSchema } from '../check-report.ts';
import { watchStateSchema } from '../state.ts';
import { secretsSchema, watchSchema } from '../watch.ts';

/** Names one browser profile's installation of the extension. */
export const installationSchema = v.pipe(v.string(), v.regex(/^[\da-f]{8}$/));

const packedPageSchema = v.object({
  url: v.pipe(v.string(), v.url()),
  contentType: v.string(),
  /** In base64. */
  gzip: v.string(),
});

/** All that the host needs to check a watch, but for the baseline's bytes. */
export const offerSchema = v.object({
  watch: watchSchema,
  secrets: secretsSchema,
  state: watchStateSchema,
  /** The time of the version that is the baseline. */
  baselineAt: v.number(),
});

/** The last change that the host alerted, when `schedule off` deleted it before the browser had collected it. */
export const receiptSchema = v.object({
  fingerprint: v.string(),
  /** The kinds of recipient that it did not reach. */
  unsent: v.array(v.string()),
});

export const putSchema = v.object({
  id: v.string(),
  /** Without it the host deletes its copy, and stops checking. Uncollected reports stay. */
  offer: v.optional(offerSchema),
  /** Tells later whether the settings or secrets have been edited since. */
  digest: v.optional(v.string()),
  /** The baseline, if the host lacks it and it is not the last page of the `reports`. */
  page: v.optional(packedPageSchema),
  /** Of a check by the browser that raised an alert. */
  reports: v.optional(v.array(v.object({ report: checkReportSchema, page: v.optional(packedPageSchema) }))),
  /** The watch is gone for good, so its reports go too. */
  discard: v.optional(v.boolean()),
});

export type PackedPage = v.InferOutput<typeof packedPageSchema>;
export type Offer = v.InferOutput<typeof offerSchema>;
export type Receipt = v.InferOutput<typeof receiptSchema>;
export type PutRequest = v.InferOutput<typeof putSchema>;

/** Whether the host's own fetch agrees with the browser's copy. Only a watch that agrees is checked. */
export const standingSchema = v.object({
  agreement: v.picklist(['untried', 'agrees', 'differs']),
  triedAt: v.optional(v.number()),
  /** Why the last trial did not agree. */
  reason: v.optional(v.string()),
  /** The trial's sign-in was refused. More of them could lock the account, so there is none until the watch is edited. */
  awaitsEdit: v.optional(v.boolean()),
  /** These tell which of the browser's states the host has. */
  digest: v.optional(v.string()),
  checkedAt: v.optional(v.number()),
  changedAt: v.optional(v.number()),
  baselineAt: v.optional(v.number()),
});

export type Standing = v.InferOutput<typeof standingSchema>;

/** What the host has of a watch. */
export interface HostEntry {
  readonly id: string;
  /** Absent when the watch has been withdrawn. */
  readonly standing?: Standing;
  readonly hasReports: boolean;
  readonly receipt?: Receipt;
}

export interface CollectedReport {
  readonly report: CheckReport;
  readonly page?: PackedPage;
  /** The browser made this check itself. */
  readonly isOwn?: boolean;
}

export interface Collected {
  readonly isOn: boolean;
  readonly entry?: HostEntry;
  /** The oldest report that the browser has not confirmed. */
  readonly next?: CollectedReport;
}
