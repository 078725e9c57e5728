import * as v from 'valibot';
import { webhookSchema } from '../delivery/message.ts';
import { HIGHLIGHT_COLORS } from '../diff/change.ts';
import { type Rules, rulesSchema } from '../diff/rules.ts';
import { stepSchema, stepSecretsSchema } from '../render/steps/step.ts';
import { timeWindowSchema } from './time-windows.ts';

export const IGNORE_LISTS = ['months', 'days', 'general'] as const;
export type IgnoreList = (typeof IGNORE_LISTS)[number];

const strings = v.optional(v.array(v.string()));
const flag = v.optional(v.boolean());
const amount = v.optional(v.pipe(v.number(), v.finite()));

/** With any but `skipSeen`, a change counts only when one of them is met. */
const conditionsSchema = v.object({
  /** Whole words or phrases in any letter case. */
  appears: strings,
  disappears: strings,
  below: amount,
  above: amount,
  /** In percent of the highest value since the last alert. */
  fallsBy: amount,
  backInStock: flag,
  /** For pages that flip back and forth. */
  skipSeen: flag,
});

const deliverySchema = v.object({
  email: strings,
  /** These get the name and link alone, whatever `content` says. */
  emailLink: strings,
  mailFrom: v.optional(v.string()),
  /** An Atom file. The extension's watches all go to `FEED_NAME` in ~/Sitewake. */
  feed: v.optional(v.string()),
  /** Alerts carry what changed. Without it, they carry only the name and link. */
  content: flag,
  /** No warnings about failed checks. */
  muteFailures: flag,
});

/** The settings of a watch. They hold no secrets, so they may be exported and backed up. */
export const watchSchema = v.object({
  url: v.pipe(v.string(), v.url(), v.regex(/^https?:/i)),
  name: v.string(),
  /** Starts the names of the files that are written for it. */
  prefix: v.optional(v.string()),
  tags: strings,
  intervalMs: amount,
  /** Checks keep to these days and hours, on the clock of `timeZone` or else of this computer. */
  during: v.optional(v.array(timeWindowSchema)),
  timeZone: v.optional(v.string()),
  paused: flag,
  /** The page is drawn by its scripts. Undefined lets Sitewake decide, and `drawing` in the state holds the choice. */
  rendered: flag,
  /** Done before the page is read, which is then always drawn. */
  steps: v.optional(v.array(stepSchema)),
  /** `Diff = none`: the page is sent after every check, without highlights. */
  alwaysSend: flag,
  color: v.optional(v.picklist(HIGHLIGHT_COLORS)),
  /** Only the product's price, its currency and its availability count. */
  track: v.optional(v.literal('price')),
  rules: v.optional(rulesSchema),
  /** Built-in word lists. `rulesOf` adds them to the rules. */
  ignoreLists: v.optional(v.array(v.picklist(IGNORE_LISTS))),
  conditions: v.optional(conditionsSchema),
  delivery: v.optional(deliverySchema),
  /** Used for a page that declares no charset. */
  charset: v.optional(v.string()),
  method: v.optional(v.literal('POST')),
  /** The body is among the secrets. Where those were left behind, the POST must not be sent without it. */
  hasBody: flag,
  userAgent: v.optional(v.string()),
  timeoutMs: amount,
  /** Further tries within one check, after no reply or a 5xx status. */
  retries: amount,
});

/** The part of a watch that never enters an export or a backup. A webhook's address is its password. */
export const secretsSchema = v.object({
  login: v.optional(v.object({ user: v.string(), password: v.string(), inherited: flag })),
  /** With lower-case names. */
  headers: v.optional(v.record(v.string(), v.string())),
  body: v.optional(v.string()),
  stepSecrets: v.optional(stepSecretsSchema),
  webhooks: v.optional(v.array(webhookSchema)),
});

export type Conditions = v.InferOutput<typeof conditionsSchema>;

export type Watch = v.InferOutput<typeof watchSchema>;
export type WatchSecrets = v.InferOutput<typeof secretsSchema>;

export interface WatchWithSecrets {
  readonly watch: Watch;
  readonly secrets: WatchSecrets;
}

/** The parts of a page to watch and to leave out, as CSS selectors, and which of them were picked. */
export type Regions = Record<'only' | 'exclude', string[]> & Pick<Rules, 'picks'>;

/** The earlier copy that a live page is highlighted against. */
export interface LiveHighlightInput {
  readonly base64: string;
  readonly contentType: string;
  readonly url: string;
  readonly rules: Rules;
}
