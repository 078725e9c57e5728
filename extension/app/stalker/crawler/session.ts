// The map and the crawls that feed it. They go on while another screen is shown.
import { batch, computed, signal } from '@preact/signals';
import { destination, FULL_MAP, type MapPage, SiteMap, tally } from '../../../../shared/map/site-map.ts';
import { withoutFragment, withoutLogin } from '../../../../shared/net/address.ts';
import { isPrivateHost, privateAddressTrouble } from '../../../../shared/net/private-address.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { linesToIgnore } from '../../../storage/stalker-settings.ts';
import { showError, toast } from '../../../ui/toast.tsx';
import { needAccess, permittedHosts } from '../access.ts';
import type { Bulletin, CrawlOrder, Source, Stages } from './crawl.worker.ts';

/** The HTML Stream keeps about this much. */
const STREAM_LETTERS = 60_000;

export const siteMap = signal(new SiteMap());
/** A copy of the map's pages, made anew when they change. */
export const mapPages = signal<readonly MapPage[]>([]);
export const mapTally = computed(() => tally(mapPages.value));
export const ignoredCount = signal(0);
export const shout = signal('');
export const stream = signal<readonly Source[]>([]);
/** Undefined while no crawl runs. */
export const stages = signal<Stages | undefined>(undefined);
/** The last thing that went wrong. */
export const trouble = signal('');
/** After a start that redirects out of reach: the host that it most likely leads to, and a way to try again with it. */
export const detour = signal<{ readonly host: string; take(): Promise<void> } | undefined>(undefined);
export const address = signal('');
/** Not stored, so that cookies and roaming are never on from an earlier day. */
export const choices = signal<Pick<CrawlOrder, 'reach' | 'level' | 'cookies'>>({ reach: 'site', cookies: false });

type Errand = Omit<CrawlOrder, 'ignore' | 'hosts'>;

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
    trouble.value = '';
    detour.value = undefined;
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
    trouble.value = `${messageOf(error)} Press Open to be asked.`;
    return;
  }
  showMap([]);
  await run({ ...choices.value, start, done: [] });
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
  return choices.value.cookies && new URL(url).host === URL.parse(pages[destination(pages, 0)]?.url ?? '')?.host;
}

async function run(order: Errand): Promise<void> {
  const crawl = new Worker(new URL('./crawl.worker.ts', import.meta.url), { type: 'module' });
  crawls.add(crawl);
  detour.value = undefined;
  stages.value = { stage: 0, url: order.start, connecting: 1, reading: 0 };
  const [ignore, hosts] = await Promise.all([linesToIgnore(), permittedHosts()]);
  function end(failure?: string): void {
    crawl.terminate();
    crawls.delete(crawl);
    if (crawls.size === 0) stages.value = undefined;
    if (failure) showError(failure);
  }
  crawl.onerror = ({ message }): void => end(`The Crawler failed: ${message}`);
  crawl.onmessage = ({ data }: MessageEvent<Bulletin>): void => {
    if (!crawls.has(crawl)) return;
    batch(() => takeIn(data));
    if (siteMap.value.isFull) end(FULL_MAP);
    else if (!data.stages) end(data.failure);
    if (data.blocked) offerDetour(order, hosts);
  };
  crawl.postMessage({ ...order, hosts, ignore } satisfies CrawlOrder);
}

/** Most such redirects only add or drop `www.`. */
function offerDetour(order: Errand, permitted: readonly string[]): void {
  const { hostname } = new URL(order.start);
  const host = hostname.startsWith('www.') ? hostname.slice(4) : `www.${hostname}`;
  trouble.value = 'It redirects out of reach. Open it in a tab, and map it from there.';
  if (permitted.includes('*') || permitted.includes(host) || !URL.canParse(`http://${host}`)) return;
  async function take(): Promise<void> {
    await needAccess(`http://${host}`);
    trouble.value = '';
    await run(order);
  }
  detour.value = { host, take };
}

function takeIn(bulletin: Bulletin): void {
  for (const finding of bulletin.findings) {
    siteMap.value.record(finding);
    if (finding.shout) shout.value = finding.shout;
    if (finding.problem && (finding.state === 'broken' || mapTally.value.read === 0))
      trouble.value = `${finding.problem} (${finding.url})`;
  }
  if (bulletin.findings.length > 0) mapPages.value = [...siteMap.value.pages];
  for (const url of bulletin.ignored) ignored.add(url);
  ignoredCount.value = ignored.size;
  stages.value = bulletin.stages ?? stages.value;
  if (bulletin.sources.length === 0) return;
  const sources = [...stream.value, ...bulletin.sources];
  let room = STREAM_LETTERS;
  const tooOld = sources.findLastIndex(({ text }) => {
    room -= text.length + 200;
    return room < 0;
  });
  stream.value = sources.slice(tooOld + 1);
}
