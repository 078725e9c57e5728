// One crawl. Pages are read here, so that however large they are, the workspace never waits.
import type { CrawlEvent, Visit } from '../../../../shared/crawl/visit.ts';
import { decodePage } from '../../../../shared/html/decode.ts';
import type { Snapshot } from '../../../../shared/html/snapshot.ts';
import { mapFrom } from '../../../../shared/map/mapping.ts';
import type { Finding } from '../../../../shared/map/site-map.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { permittedFetcher } from '../../../net/permitted-fetcher.ts';

export interface CrawlOrder {
  readonly start: string;
  readonly reach: 'section' | 'site' | 'anywhere';
  readonly level?: number;
  readonly cookies: boolean;
  readonly ignore: readonly string[];
  readonly done: readonly string[];
  readonly hosts: readonly string[];
}

export interface Stages {
  /** Where the page in hand is: 0 connecting, 1 being read, 2 having its links logged. */
  readonly stage: number;
  readonly url: string;
  readonly connecting: number;
  readonly reading: number;
}

export interface Source {
  readonly url: string;
  readonly text: string;
}

/** What has happened since the last one. */
export interface Bulletin {
  readonly findings: readonly Finding[];
  readonly ignored: readonly string[];
  readonly sources: readonly Source[];
  /** Undefined at the end. */
  readonly stages?: Stages;
  readonly failure?: string;
  /** The start redirects to a site without permission, and the browser does not tell which. */
  readonly blocked?: boolean;
}

const EVERY_MS = 200;
/** So much source goes into one bulletin. A crawl that reads faster than anyone could shows its latest pages. */
const SOURCE_LETTERS = 12_000;
/** A bulletin goes out early rather than grow so large that taking it in would stall the workspace. */
const MOST_LINKS = 8000;

let findings: Finding[] = [];
let ignored: string[] = [];
let links = 0;
let latest: Snapshot[] = [];
const stageOf = new Map<Visit, number>();
let inHand: Visit | undefined;
let blocked = false;

function onEvent(event: CrawlEvent): void {
  if (event.kind === 'request' || event.kind === 'reading') {
    stageOf.set(event.visit, event.kind === 'request' ? 0 : 1);
    inHand ??= event.visit;
  } else stageOf.delete(event.visit);
  if (event.kind === 'failed' && event.code === 'redirect-blocked' && event.visit.named) blocked = true;
  if (event.kind === 'page') latest = [...latest.slice(-7), event.snapshot];
}

/** The dot follows one page through its stages, and then takes up the one that has waited longest. */
function stages(): Stages {
  const all = [...stageOf.values()];
  const reading = all.filter(Boolean).length;
  const now = {
    stage: inHand ? (stageOf.get(inHand) ?? 2) : 0,
    url: inHand?.url ?? '',
    reading,
    connecting: all.length - reading,
  };
  if (now.stage === 2) [inHand] = stageOf.keys();
  return now;
}

function sources(): Source[] {
  const taken: Source[] = [];
  let room = SOURCE_LETTERS;
  for (const { url, bytes, contentType } of latest.reverse()) {
    if (room <= 0) break;
    const { text } = decodePage(bytes, contentType);
    taken.unshift({ url, text: text.length > room ? `${text.slice(0, room)}…` : text });
    room -= text.length;
  }
  latest = [];
  return taken;
}

function send(news: Partial<Bulletin>): void {
  postMessage({ findings, ignored, sources: [], ...news } satisfies Bulletin);
  [findings, ignored, links] = [[], [], 0];
}

self.onmessage = async ({
  data: { start, reach, cookies, hosts, ...order },
}: MessageEvent<CrawlOrder>): Promise<void> => {
  const permitted = new Set(hosts);
  const hasAccess = (url: string): boolean => permitted.has('*') || permitted.has(new URL(url).hostname);
  // A crawl that roams takes the user's login to no other site.
  const site = (url: string): string => new URL(url).hostname.replace(/^www\./, '');
  const isHome = (url: string): boolean => site(url) === site(start);
  const timer = setInterval(() => send({ sources: sources(), stages: stages() }), EVERY_MS);
  const failure = await mapFrom(start, {
    ...order,
    fetcher: (request) => permittedFetcher({ hasAccess, cookies: cookies && isHome(request.url) })(request),
    asUser: cookies,
    scope: reach === 'section' ? 'section' : 'site',
    inScope: (url) => reach === 'anywhere' && hasAccess(url),
    onEvent,
    onIgnored: (url) => ignored.push(url),
    onFinding(finding): void {
      findings.push(finding);
      links += finding.links.length + 1;
      if (links > MOST_LINKS) send({ stages: stages() });
    },
  }).then(() => undefined, messageOf);
  clearInterval(timer);
  send({ sources: sources(), failure, blocked });
};
