// The map and the crawls that feed it. They go on while another screen is shown.
import { batch, computed, signal } from '@preact/signals';
import { countPages, destination, FULL_MAP, type MapPage, SiteMap } from '../../../../shared/map/site-map.ts';
import { withoutFragment, withoutLogin } from '../../../../shared/net/address.ts';
import { isPrivateHost, privateAddressTrouble } from '../../../../shared/net/private-address.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { linesToIgnore } from '../../../storage/stalker-settings.ts';
import { showError, toast } from '../../../ui/toast.tsx';
import { needAccess, permittedHosts } from './access.ts';
import type { CrawlRequest, CrawlStages, CrawlUpdate, StreamEntry } from './crawl.worker.ts';

/** The HTML Stream keeps about this much. */
const STREAM_LETTERS = 60_000;

export const siteMap = signal(new SiteMap());
/** A copy of the map's pages, made anew when they change. */
export const mapPages = signal<readonly MapPage[]>([]);
export const mapCounts = computed(() => countPages(mapPages.value));
export const ignoredCount = signal(0);
export const shout = signal('');
export const stream = signal<readonly StreamEntry[]>([]);
/** Undefined while no crawl runs. */
export const stages = signal<CrawlStages | undefined>(undefined);
/** The last thing that went wrong. */
export const lastError = signal('');
/** Set when the start redirects to a site without permission. `accept` asks for the likely host and tries again. */
export const otherHostOffer = signal<{ readonly host: string; accept(): Promise<void> } | undefined>(undefined);
export const address = signal('');
/** Not stored, so that "Use my login" and "Roam freely" are never left on from an earlier day. */
export const crawlChoices = signal<Pick<CrawlRequest, 'reach' | 'level' | 'cookies'>>({
  reach: 'site',
  cookies: false,
});

type CrawlPlan = Omit<CrawlRequest, 'ignore' | 'hosts'>;

const crawls = new Set<Worker>();
const ignored = new Set<string>();

export function stop(): void {
  for (const crawl of crawls) crawl.terminate();
  crawls.clear();
  stages.value = undefined;
}

/** Puts `pages` in the place of the current map, which Undo brings back. */
export function showMap(pages: readonly MapPage[]): void {
  const before = mapPages.value;
  stop();
  ignored.clear();
  batch(() => {
    siteMap.value = new SiteMap(pages);
    mapPages.value = pages;
    address.value = pages[0]?.url ?? address.value;
    shout.value = pages.find((page) => page.shout)?.shout ?? '';
    ignoredCount.value = 0;
    lastError.value = '';
    otherHostOffer.value = undefined;
  });
  if (before.length > 1) toast('The earlier map has made way.', () => showMap(before));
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
  await run({ ...crawlChoices.value, start, done: [] });
}

/** Adds a page to the map, with those of its own site that it links to. */
export async function expand(start: string): Promise<void> {
  const [from, to] = [mapPages.value[0]?.url ?? start, start].map((url) => new URL(url).hostname) as [string, string];
  if (isPrivateHost(to) && !isPrivateHost(from)) throw privateAddressTrouble(to);
  await needAccess(start);
  const done = mapPages.value.flatMap(({ url, state }) => (state === 'unread' || url === start ? [] : url));
  await run({ start, done, cookies: mayUseCookies(start), reach: 'site', level: 2 });
}

/** The user's login is for the site that they opened, and for no other. */
export function mayUseCookies(url: string): boolean {
  const { pages } = siteMap.value;
  return crawlChoices.value.cookies && new URL(url).host === URL.parse(pages[destination(pages, 0)]?.url ?? '')?.host;
}

async function run(request: CrawlPlan): Promise<void> {
  const crawl = new Worker(new URL('./crawl.worker.ts', import.meta.url), { type: 'module' });
  crawls.add(crawl);
  otherHostOffer.value = undefined;
  stages.value = { stage: 0, url: request.start, connecting: 1, reading: 0 };
  const [ignore, hosts] = await Promise.all([linesToIgnore(), permittedHosts()]);
  function end(failure?: string): void {
    crawl.terminate();
    crawls.delete(crawl);
    if (crawls.size === 0) stages.value = undefined;
    if (failure) showError(failure);
  }
  crawl.onerror = ({ message }): void => end(`The Crawler failed: ${message}`);
  crawl.onmessage = ({ data }: MessageEvent<CrawlUpdate>): void => {
    if (!crawls.has(crawl)) return;
    batch(() => applyUpdate(data));
    if (siteMap.value.isFull) end(FULL_MAP);
    else if (!data.stages) end(data.failure);
    if (data.blocked) offerOtherHost(request, hosts);
  };
  crawl.postMessage({ ...request, hosts, ignore } satisfies CrawlRequest);
}

/** Most such redirects only add or drop `www.`. */
function offerOtherHost(request: CrawlPlan, permitted: readonly string[]): void {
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
    if (result.shout) shout.value = result.shout;
    if (result.problem && (result.state === 'broken' || mapCounts.value.read === 0))
      lastError.value = `${result.problem} (${result.url})`;
  }
  if (update.results.length > 0) mapPages.value = [...siteMap.value.pages];
  for (const url of update.ignored) ignored.add(url);
  ignoredCount.value = ignored.size;
  stages.value = update.stages ?? stages.value;
  if (update.sources.length === 0) return;
  const sources = [...stream.value, ...update.sources];
  let room = STREAM_LETTERS;
  const tooOld = sources.findLastIndex(({ text }) => {
    room -= text.length + 200;
    return room < 0;
  });
  stream.value = sources.slice(tooOld + 1);
}
