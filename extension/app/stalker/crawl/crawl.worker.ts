// One crawl. Pages are read here, so that however large they are, the workspace never waits.
import type { CrawlEvent, Visit } from '../../../../shared/crawl/visit.ts';
import { decodePage } from '../../../../shared/html/decode.ts';
import type { Snapshot } from '../../../../shared/html/snapshot.ts';
import type { Recheck } from '../../../../shared/map/check/again.ts';
import { mapFrom } from '../../../../shared/map/crawl-map.ts';
import type { CrawlProgress } from '../../../../shared/map/progress.ts';
import type { PageResult } from '../../../../shared/map/site-map.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { permittedFetcher } from '../../../net/permitted-fetcher.ts';
import type { CrawlPlan } from '../../../storage/tables/maps.ts';
import { latestSources, type StreamEntry } from './stream.ts';

export interface CrawlRequest extends CrawlPlan {
  readonly ignore: readonly string[];
  readonly done?: readonly string[];
  readonly progress?: CrawlProgress;
  /** In place of the start. */
  readonly again?: Recheck;
  readonly hosts: readonly string[];
}

export interface CrawlStages {
  /** Where the followed page is: 0 connecting, 1 being read, 2 having its links logged. */
  readonly stage: number;
  readonly url: string;
  readonly connecting: number;
  readonly reading: number;
}

/** What has happened since the last update. */
export interface CrawlUpdate {
  readonly results: readonly PageResult[];
  readonly ignored: readonly string[];
  readonly sources: readonly StreamEntry[];
  /** Undefined at the end. */
  readonly stages?: CrawlStages;
  readonly failure?: string;
  /** The start redirects to a site without permission, and the browser does not tell which. */
  readonly blocked?: boolean;
  /** At the end: the addresses of the site whose redirect failed, for the same reason or in a loop. */
  readonly failedRedirects?: readonly string[];
}

const EVERY_MS = 200;
/** The source that the workspace can lay out in one update's time. After more, the stream skips some updates. */
const SOURCE_LETTERS = 12_000;
/** An update with this many links is sent early, because a larger one would stall the workspace. */
const MAX_LINKS = 8000;

let results: PageResult[] = [];
let ignored: string[] = [];
let links = 0;
let latest: Snapshot[] = [];
let lettersAhead = 0;
const stageOf = new Map<Visit, number>();
let followed: Visit | undefined;
let blocked = false;
const failedRedirects: string[] = [];

function onEvent(event: CrawlEvent): void {
  if (event.kind === 'request' || event.kind === 'reading') {
    stageOf.set(event.visit, event.kind === 'request' ? 0 : 1);
    followed ??= event.visit;
  } else stageOf.delete(event.visit);
  if (event.kind === 'failed' && event.code === 'redirect-blocked') {
    blocked ||= event.visit.named;
    failedRedirects.push(event.visit.url);
  }
  if (event.kind === 'page') latest = [...latest.slice(-7), event.snapshot];
}

/** The Crawler's dot follows one page through its stages, and then the page that has waited longest. */
function stages(): CrawlStages {
  const all = [...stageOf.values()];
  const reading = all.filter(Boolean).length;
  const now = {
    stage: followed ? (stageOf.get(followed) ?? 2) : 0,
    url: followed?.url ?? '',
    reading,
    connecting: all.length - reading,
  };
  if (now.stage === 2) [followed] = stageOf.keys();
  return now;
}

function sources(): StreamEntry[] {
  const taken = latestSources(latest, ({ url, bytes, contentType }) => ({
    url,
    text: decodePage(bytes, contentType).text,
  }));
  latest = [];
  for (const { text } of taken) lettersAhead += text.length;
  return taken;
}

function sendUpdate(): void {
  lettersAhead = Math.max(0, lettersAhead - SOURCE_LETTERS);
  send({ sources: lettersAhead > 0 ? [] : sources(), stages: stages() });
}

function send(fields: Partial<CrawlUpdate>): void {
  postMessage({ results, ignored, sources: [], ...fields } satisfies CrawlUpdate);
  [results, ignored, links] = [[], [], 0];
}

self.onmessage = async ({
  data: { start, reach, cookies, hosts, ...options },
}: MessageEvent<CrawlRequest>): Promise<void> => {
  const permitted = new Set(hosts);
  const hasAccess = (url: string): boolean => permitted.has('*') || permitted.has(new URL(url).hostname);
  // A crawl that roams takes the user's login to no other site.
  const site = (url: string): string => new URL(url).hostname.replace(/^www\./, '');
  const isHome = (url: string): boolean => site(url) === site(start);
  const timer = setInterval(sendUpdate, EVERY_MS);
  const failure = await mapFrom(start, {
    ...options,
    fetcher: (request) => permittedFetcher({ hasAccess, cookies: cookies && isHome(request.url) })(request),
    needs: true,
    asUser: cookies,
    scope: reach === 'section' ? 'section' : 'site',
    inScope: (url) => reach === 'anywhere' && hasAccess(url),
    onEvent,
    onIgnored: (url) => ignored.push(url),
    onResult(result): void {
      results.push(result);
      links += result.links.length + (result.fragments?.length ?? 0) + 1;
      if (links > MAX_LINKS) send({ stages: stages() });
    },
  }).then(() => undefined, messageOf);
  clearInterval(timer);
  // Other sites may loop only because they get no cookies.
  send({ sources: sources(), failure, blocked, failedRedirects: failedRedirects.filter(isHome) });
};
