// The map and the crawls that feed it. They go on while another screen is shown.
import { batch, computed, signal } from '@preact/signals';
import { progressOf } from '../../../../shared/map/progress.ts';
import { countPages, destination, FULL_MAP, type MapPage, SiteMap } from '../../../../shared/map/site-map.ts';
import { withoutFragment, withoutLogin } from '../../../../shared/net/address.ts';
import { isPrivateHost, privateAddressTrouble } from '../../../../shared/net/private-address.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import type { StoredMap } from '../../../storage/maps.ts';
import { linesToIgnore } from '../../../storage/stalker-settings.ts';
import type { CrawlPlan, UnfinishedCrawl } from '../../../storage/tables/maps.ts';
import { showError, toast } from '../../../ui/toast.tsx';
import { needAccess, permittedHosts } from './access.ts';
import { autosave, forgetRestoredMap, restoreMap } from './autosave.ts';
import type { CrawlRequest, CrawlStages, CrawlUpdate } from './crawl.worker.ts';
import { isRedirectLoop } from './redirect-loops.ts';
import { latestSources, type StreamEntry } from './stream.ts';

export const siteMap = signal(new SiteMap());
/** A copy of the map's pages, made anew when they change. */
export const mapPages = signal<readonly MapPage[]>([]);
export const mapCounts = computed(() => countPages(mapPages.value));
export const ignoredCount = signal(0);
/** The index of the page that was last selected in a Map window. */
export const selectedPage = signal<number | undefined>(undefined);
/** The selected page's shout, or with none selected, that of the page where the map began. */
export const shout = computed(() => mapPages.value[selectedPage.value ?? destination(mapPages.value, 0)]?.shout ?? '');
/** The crawl that began this map, until it has run to its end. */
export const unfinished = signal<UnfinishedCrawl | undefined>(undefined);
export const stream = signal<readonly StreamEntry[]>([]);
/** Undefined while no crawl runs. */
export const stages = signal<CrawlStages | undefined>(undefined);
/** The last thing that went wrong. */
export const lastError = signal('');
/** Set when the start redirects to a site without permission. `accept` asks for the likely host and tries again. */
export const otherHostOffer = signal<{ readonly host: string; accept(): Promise<void> } | undefined>(undefined);
export const address = signal('');
/** Not stored, so that "Use my login" and "Roam freely" are never left on from an earlier day. */
export const crawlChoices = signal<Omit<CrawlPlan, 'start'>>({
  reach: 'site',
  cookies: false,
});

/** The running crawls, each with its start. */
const crawls = new Map<Worker, string>();
const ignored = new Set<string>();

const restored = await restoreMap().catch(showError);
if (restored) setMap(restored);

function currentMap(): StoredMap {
  return { pages: mapPages.value, ignored: ignoredCount.value, unfinished: unfinished.value };
}

function save(): void {
  void autosave(siteMap.value, currentMap());
}

export function stop(): void {
  for (const crawl of crawls.keys()) crawl.terminate();
  crawls.clear();
  stages.value = undefined;
}

function setMap(map: StoredMap): void {
  stop();
  ignored.clear();
  batch(() => {
    siteMap.value = new SiteMap(map.pages);
    mapPages.value = map.pages;
    address.value = map.pages[0]?.url ?? address.value;
    unfinished.value = map.unfinished;
    ignoredCount.value = map.ignored;
    selectedPage.value = undefined;
    stream.value = [];
    lastError.value = '';
    otherHostOffer.value = undefined;
  });
}

/** Puts `pages` in the place of the current map, which Undo brings back. */
export function showMap(pages: readonly MapPage[]): void {
  replaceMap({ pages, ignored: 0 });
}

function replaceMap(map: StoredMap, message = 'The earlier map has made way.'): void {
  const before = currentMap();
  setMap(map);
  save();
  if (before.pages.length > 1) toast(message, () => replaceMap(before));
}

export async function clearMap(): Promise<void> {
  await forgetRestoredMap();
  replaceMap({ pages: [], ignored: 0 }, 'Cleared the map.');
}

/** Starts a new map. Call it straight from a click or a key. */
export async function crawlFrom(url: string): Promise<void> {
  const start = withoutFragment(withoutLogin(url));
  address.value = start;
  try {
    await needAccess(start);
  } catch (error) {
    lastError.value = `${messageOf(error)} Press Open to be asked.`;
    return;
  }
  showMap([]);
  await run({ ...crawlChoices.value, start });
}

/** Takes up the unfinished crawl with the choices that it began with. Call it straight from a click or a key. */
export async function continueCrawl(): Promise<void> {
  if (!unfinished.value) return;
  const { readByOthers, start, ...choices } = unfinished.value;
  await needAccess(start);
  if (crawls.size > 0) return;
  crawlChoices.value = choices;
  lastError.value = '';
  await run({ ...choices, start, progress: progressOf(mapPages.value, readByOthers) });
}

/** Adds a page to the map, with those of its own site that it links to. */
export async function expand(start: string): Promise<void> {
  const [from, to] = [mapPages.value[0]?.url ?? start, start].map((url) => new URL(url).hostname) as [string, string];
  if (isPrivateHost(to) && !isPrivateHost(from)) throw privateAddressTrouble(to);
  await needAccess(start);
  if ([...crawls.values()].includes(start)) return;
  const done = mapPages.value.flatMap(({ url, state }) => (state === 'unread' || url === start ? [] : url));
  await run({ start, done, cookies: mayUseCookies(start), reach: 'site', level: 2 });
}

/** Asks for these addresses of the map, and crawls on from those of its own site that now answer. */
export async function checkAgain(urls: readonly string[]): Promise<void> {
  const pages = mapPages.value;
  const start = pages[destination(pages, 0)]?.url;
  if (!start) return;
  await needAccess(start);
  lastError.value = '';
  await run({ ...crawlChoices.value, start, done: [], again: { pages, urls } });
}

/** The user's login is for the site that they opened, and for no other. */
export function mayUseCookies(url: string): boolean {
  const { pages } = siteMap.value;
  return crawlChoices.value.cookies && new URL(url).host === URL.parse(pages[destination(pages, 0)]?.url ?? '')?.host;
}

type Request = Omit<CrawlRequest, 'ignore' | 'hosts'>;

/** A request with `done` adds to the map, and any other is the map's own crawl. */
async function run(request: Request): Promise<void> {
  const crawl = new Worker(new URL('./crawl.worker.ts', import.meta.url), { type: 'module' });
  crawls.set(crawl, request.start);
  const { start, reach, level, cookies } = request;
  if (!request.done) unfinished.value ??= { start, reach, level, cookies, readByOthers: [] };
  otherHostOffer.value = undefined;
  stages.value = { stage: 0, url: request.start, connecting: 1, reading: 0 };
  const [ignore, hosts] = await Promise.all([linesToIgnore(), permittedHosts()]);
  function end(failure?: string): void {
    crawl.terminate();
    crawls.delete(crawl);
    if (crawls.size === 0) stages.value = undefined;
    if (!failure) return;
    lastError.value = failure;
    showError(failure);
  }
  crawl.onerror = ({ message }): void => end(`The Crawler failed: ${message}`);
  crawl.onmessage = async ({ data }: MessageEvent<CrawlUpdate>): Promise<void> => {
    if (!crawls.has(crawl)) return;
    batch(() => applyUpdate(data));
    for (const url of data.failedRedirects ?? []) {
      const isLoop = await isRedirectLoop(url, hosts, request.cookies);
      if (!crawls.has(crawl)) return;
      if (isLoop) markAsLoop(url);
    }
    const isOver = siteMap.value.isFull || !(data.stages || data.failure);
    if (request.done) noteReadByOthers(data);
    else if (isOver) unfinished.value = undefined;
    if (isOver || data.results.length > 0) save();
    if (siteMap.value.isFull) end(FULL_MAP);
    else if (!data.stages) end(data.failure);
    if (data.blocked && siteMap.value.find(request.start)?.state !== 'broken') offerOtherHost(request, hosts);
  };
  crawl.postMessage({ ...request, hosts, ignore } satisfies CrawlRequest);
}

function noteReadByOthers({ results }: CrawlUpdate): void {
  const crawl = unfinished.value;
  if (crawl) unfinished.value = { ...crawl, readByOthers: crawl.readByOthers.concat(results.map(({ url }) => url)) };
}

function markAsLoop(url: string): void {
  const { role } = siteMap.value.find(url) ?? {};
  const problem = 'It redirects in a loop, or to a site that does not answer.';
  const results = [{ url, role, state: 'broken', status: 0, title: '', problem, links: [] } as const];
  batch(() => applyUpdate({ results, ignored: [], sources: [] }));
}

/** Most such redirects only add or drop `www.`. */
function offerOtherHost(request: Request, permitted: readonly string[]): void {
  const { hostname } = new URL(request.start);
  const host = hostname.startsWith('www.') ? hostname.slice(4) : `www.${hostname}`;
  lastError.value = 'It redirects out of reach. Open it in a tab, and map it from there.';
  if (permitted.includes('*') || permitted.includes(host) || !URL.canParse(`http://${host}`)) return;
  async function accept(): Promise<void> {
    await needAccess(`http://${host}`);
    lastError.value = '';
    await run(request);
  }
  otherHostOffer.value = { host, accept };
}

function applyUpdate(update: CrawlUpdate): void {
  for (const result of update.results) {
    siteMap.value.record(result);
    if (result.problem && (result.state === 'broken' || result.unfinished || mapCounts.value.read === 0))
      lastError.value = `${result.problem} (${result.url})`;
  }
  if (update.results.length > 0) mapPages.value = [...siteMap.value.pages];
  for (const url of update.ignored) ignored.add(url);
  // After a reload only their number is known.
  ignoredCount.value = Math.max(ignoredCount.value, ignored.size);
  stages.value = update.stages ?? stages.value;
  if (update.sources.length > 0) stream.value = latestSources([...stream.value, ...update.sources], (entry) => entry);
}
