import { indexAliasOf } from '../../crawl/filters/canonical-url.ts';
import { pathOf } from '../../crawl/scope.ts';
import { getOrCreate } from '../../get-or-create.ts';
import { withoutFragment } from '../../net/address.ts';
import { anchorNameOf } from '../check/anchors.ts';
import { isPermanentRedirect } from '../check/observe-replies.ts';
import { destination, type MapPage } from '../site-map.ts';

/** Each kind with its name on screens and in files, from the gravest down. */
export const FAULT_KINDS = {
  broken: 'Broken',
  anchor: 'Missing anchor',
  insecure: 'Insecure part',
  redirect: 'Redirect',
  orphan: 'Orphan',
  blocked: 'Blocked',
  unchecked: 'Unchecked',
  skipped: 'Skipped',
} as const;
export type FaultKind = keyof typeof FAULT_KINDS;

/** A page that holds a faulty link. */
export interface FaultSource {
  readonly page: string;
  readonly text: string;
  /** The address to look for in the page, where that is a redirect to the faulty one. */
  readonly via?: string;
}

export interface Fault {
  readonly kind: FaultKind;
  readonly url: string;
  /** 0 where no server answered. */
  readonly status: number;
  readonly problem: string;
  /** Where a redirect leads. */
  readonly to?: string;
  readonly sources: FaultSource[];
}

/** All that a map shows to be wrong or in doubt, by kind and then by address. */
export function faultsOf(pages: readonly MapPage[]): Fault[] {
  const kinds = Object.keys(FAULT_KINDS);
  return [...addressFaults(pages), ...missingAnchors(pages), ...insecureParts(pages)].sort(
    (a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || (a.url < b.url ? -1 : 1),
  );
}

/** What "Check again" asks for. */
export function failedAddresses(pages: readonly MapPage[]): string[] {
  const failed = pages.flatMap(({ url, state, doubt }) => (state === 'broken' || doubt ? url : []));
  return [...new Set([...failed, ...missingAnchors(pages).map(({ url }) => withoutFragment(url))])];
}

function addressFaults(pages: readonly MapPage[]): Fault[] {
  const faults = pages.map((_, index) => faultAt(pages, index));
  for (const { url: page, state, links, labels } of pages) {
    if (state !== 'read') continue;
    for (const [place, link] of links.entries()) {
      const end = destination(pages, link);
      const text = labels?.[place] ?? '';
      faults[link]?.sources.push({ page, text });
      if (end !== link) faults[end]?.sources.push({ page, text, via: pages[link]?.url });
    }
  }
  // The start and the steps of a chain are redirects too, but no link holds them.
  const listed = faults.filter((fault): fault is Fault => Boolean(fault && (!fault.to || fault.sources.length > 0)));
  for (const { sources } of listed) sources.sort((a, b) => (a.page < b.page ? -1 : 1));
  return listed;
}

function faultAt(pages: readonly MapPage[], index: number): Fault | undefined {
  const { url, state, status, problem, doubt, orphan } = pages[index] as MapPage;
  const fault = (kind: FaultKind, problem: string): Fault => ({ kind, url, status, problem, sources: [] });
  if (state === 'broken') return fault('broken', problem ?? '');
  if (orphan) return fault('orphan', 'It is in the sitemap, but no page of the map links to it.');
  if (state === 'unread') return problem ? fault(doubt ?? 'skipped', problem) : undefined;
  const to = state === 'moved' && pages[destination(pages, index)]?.state !== 'broken' && newAddressOf(pages, index);
  if (!to || !isWorthUpdating(url, to)) return undefined;
  const message = status ? `It has moved for good to ${to}` : `It redirects, perhaps only for now, to ${to}`;
  return { ...fault('redirect', message), to };
}

/** Follows redirects up to the first that is known to be temporary. */
function newAddressOf(pages: readonly MapPage[], index: number): string | undefined {
  const passed = new Set<MapPage>();
  let page = pages[index];
  while (page?.state === 'moved' && (page.status === 0 || isPermanentRedirect(page.status)) && !passed.has(page)) {
    passed.add(page);
    page = pages[page.links[0] ?? -1];
  }
  return page?.url;
}

/** A final slash is no move. Nor is a front page that picks a language or a version, since the link should not. */
function isWorthUpdating(from: string, to: string): boolean {
  const isSamePage = [from, `${from}/`, indexAliasOf(from)].includes(to) || `${to}/` === from;
  return !isSamePage && !(pathOf(from) === '/' && to.startsWith(from));
}

function missingAnchors(pages: readonly MapPage[]): Fault[] {
  const indexes = new Map(pages.map(({ url }, index) => [url, index]));
  const anchorsOf = new Map<MapPage, Set<string>>();
  const faults = new Map<string, Fault>();
  for (const { url: page, fragments = [] } of pages) {
    for (const [written, text] of fragments) {
      const address = withoutFragment(written);
      const target = pages[destination(pages, indexes.get(address) ?? -1)];
      // A redirect to another page may bring a fragment of its own, which then replaces the link's.
      if (!target?.anchors || (address !== target.url && isWorthUpdating(address, target.url))) continue;
      const name = anchorNameOf(written.slice(address.length));
      if (!name || getOrCreate(anchorsOf, target, () => new Set(target.anchors)).has(name)) continue;
      const problem = `The page has nothing named “${name}”.`;
      const fault = (): Fault => ({ kind: 'anchor', url: written, status: target.status, problem, sources: [] });
      getOrCreate(faults, written, fault).sources.push({ page, text });
    }
  }
  return [...faults.values()];
}

function insecureParts(pages: readonly MapPage[]): Fault[] {
  const faults = new Map<string, Fault>();
  const problem = 'An https page loads it over http, which browsers block or change.';
  for (const { url: page, insecure = [] } of pages) {
    for (const [url, text] of insecure) {
      const fault = (): Fault => ({ kind: 'insecure', url, status: 0, problem, sources: [] });
      getOrCreate(faults, url, fault).sources.push({ page, text });
    }
  }
  return [...faults.values()];
}
