import * as v from 'valibot';
import { RENDER_MODES, type RenderMode } from '../crawl/drawing/options.ts';
import { CRAWL_SCOPES } from '../crawl/scope.ts';
import { isWebUrl } from '../net/address.ts';
import type { JobSummary } from './progress.ts';
import type { ChangeLists } from './site-changes.ts';

const flag = v.optional(v.boolean());
const strings = v.optional(v.array(v.string()));
const amount = v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)));
const webUrl = v.pipe(v.string(), v.url(), v.check(isWebUrl, 'Only http and https addresses can be mirrored'));

export const mirrorJobSchema = v.object({
  kind: v.literal('mirror'),
  /** With several, the copy's index.html lists them. */
  urls: v.pipe(v.array(webUrl), v.minLength(1)),
  folder: v.pipe(v.string(), v.nonEmpty()),
  /** `section` unless given. */
  scope: v.optional(v.picklist(CRAWL_SCOPES)),
  /** 1 is the named pages alone, with what they need. No limit unless given. */
  level: amount,
  /** Globs of further addresses that are in scope. */
  include: strings,
  exclude: strings,
  /** Links to fetch with a login although they look like actions, such as /words/delete. */
  follow: v.optional(v.array(webUrl)),
  sitemaps: flag,
  ignoreRobots: flag,
  maxPages: amount,
  maxFileBytes: amount,
  maxTotalBytes: amount,
  bytesPerSecond: amount,
  /** Between requests to one host. */
  waitMs: amount,
  /** Requests at once to one host. Unless given, it adapts. */
  connections: amount,
  /** Like `login`, these go to the origins of `urls` alone, and may be secret. */
  headers: v.optional(v.record(v.string(), v.string())),
  login: v.optional(v.object({ user: v.string(), password: v.string() })),
  proxy: v.optional(v.string()),
  /** False keeps every file as it was served. */
  translate: flag,
  /** Whether pages are drawn in a browser. See `renderModeOf`. */
  render: v.optional(v.picklist(RENDER_MODES)),
  shortNames: flag,
  /** Downloads everything again, without asking whether it changed. */
  refetch: flag,
  /** After a complete run, moves the files that the site no longer has to the trash. */
  clean: flag,
  /** Also writes the exchanges to `WARC_NAME` in the copy's folder, or to `warcFile`. */
  warc: flag,
  warcFile: v.optional(v.string()),
  /** Each run must be given the browser's cookies. */
  useLogin: flag,
  /** Pauses to ask at the sizes in `ASK_AT`. */
  askWhenLarge: flag,
  /** Logs the conversation with the servers. */
  wireLog: flag,
});

export const WARC_NAME = 'sitewake.warc.gz';

/** Files that are to stay as they were served are not drawn unasked. */
export function renderModeOf({ render = 'auto', translate }: MirrorJob): RenderMode {
  return translate === false && render === 'auto' ? 'never' : render;
}

export const ASK_AT = { pages: 5000, bytes: 2 * 1024 ** 3 } as const;

/** A cookie to start with, in the shape that a browser's `cookies.getAll` gives. */
const cookieSchema = v.object({
  name: v.string(),
  value: v.string(),
  domain: v.string(),
  path: v.optional(v.string()),
  secure: flag,
  /** Not for subdomains. When left out, a leading dot in `domain` lets them in. */
  hostOnly: flag,
  /** In seconds since 1970. */
  expirationDate: v.optional(v.number()),
});

/** What the browser hands over for one run. It is never stored. */
export const mirrorExtrasSchema = v.object({
  cookies: v.optional(v.array(cookieSchema)),
  /** The first of `urls` as the user sees it, already cleaned. It is saved in place of what the server would send. */
  rendered: v.optional(v.string()),
  /** Saves pages even when they look like an error page or a login wall. */
  accept: flag,
  /** A page in the job's scope that the user asked from. It is fetched even if no other links to it. */
  alsoPage: v.optional(webUrl),
});

export type SeedCookie = v.InferOutput<typeof cookieSchema>;
export type MirrorJob = v.InferOutput<typeof mirrorJobSchema>;
export type MirrorExtras = v.InferOutput<typeof mirrorExtrasSchema> & {
  /** The host adds this, to hand the new value back to the browser. */
  readonly onCookieReplaced?: (cookie: ReplacedCookie) => void;
  /** The host adds this for a job that alerts. Changed pages are then fetched again, to tell news from counters. */
  readonly isWatched?: boolean;
};

/** A cookie to which its site has given a new value. It is never stored or logged. */
export interface ReplacedCookie {
  readonly name: string;
  /** Without a leading dot. */
  readonly domain: string;
  readonly path: string;
  readonly previous: string;
  readonly value: string;
  /** In seconds since 1970. */
  readonly expirationDate?: number;
}

export interface MirrorSummary extends JobSummary {
  /** How many addresses lie beyond the scope or the level. Links to them lead to the live site. */
  readonly outside: number;
  /** How many pages were drawn in a browser. */
  readonly drawn: number;
  /** The file that opens the copy. Absent when nothing could be saved. */
  readonly index?: string;
  /** After a complete update. `report` is the page that lists them, if there are any. */
  readonly changes?: ChangeLists & { readonly report?: string };
  /** Why it stopped early, unless the user stopped it. */
  readonly stopReason?: string;
  /** The archive that the exchanges were added to. */
  readonly warc?: string;
  /** What the user should know about the run as a whole, such as why it stopped. */
  readonly notes: readonly string[];
}
