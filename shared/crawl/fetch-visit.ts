import { isHtmlType, type Snapshot } from '../html/snapshot.ts';
import { LIMITS } from '../limits.ts';
import { type Link, type PageLinks, readLinks, syntaxOf } from '../links/find-links.ts';
import { isWebUrl, withoutFragment, withoutLogin } from '../net/address.ts';
import { escapeBytes } from '../net/escape-bytes.ts';
import { type Reply, readBody } from '../net/fetcher.ts';
import { joinBytes } from '../net/join-bytes.ts';
import { escapeHtml } from '../text/escape.ts';
import { Trouble } from '../trouble.ts';
import type { CrawlDrawing } from './drawing/crawl-drawing.ts';
import type { SessionProbe } from './filters/session-ids.ts';
import type { Frontier, LinkContext } from './frontier.ts';
import type { CrawlOptions } from './options.ts';
import { withParts } from './parts.ts';
import { refererHeader } from './referer.ts';
import { StatusTrouble } from './retries.ts';
import { originOf, pathOf } from './scope.ts';
import type { CrawledDocument, Visit } from './visit.ts';

/** What the steps of one visit need of their crawl. */
export interface VisitContext extends CrawlOptions {
  readonly frontier: Frontier;
  readonly sessionProbe: SessionProbe;
  readonly drawer?: CrawlDrawing;
  /** True while the site's robots.txt has not been read yet. */
  robotsAllow(url: string): boolean;
}

const TEMPORARY = new Set([302, 303, 307]);

export async function requestVisit(crawl: VisitContext, visit: Visit): Promise<Reply> {
  const { fetcher, store, signal, frontier } = crawl;
  const url = visit.found ?? visit.url;
  const from = visit.named ? undefined : (visit.from ?? frontier.start);
  const referer = from ? refererHeader(visit.url, from.url) : {};
  // A redirect that is not followed here becomes a new visit, under its own host's pacing and robots.txt.
  const mayFollow = (next: string): boolean => {
    frontier.sessionIds.noteRedirect(visit.url, next);
    const known = frontier.find(next);
    if (known === visit) return true;
    if (!visit.named && (known || originOf(next) !== originOf(visit.url) || !crawl.robotsAllow(next))) return false;
    return !frontier.skipReason(next, contextOf(visit));
  };
  const headers = { ...referer, ...(crawl.drawer?.isForced(visit) ? undefined : store?.headers?.(visit)) };
  if (!store?.hasCopy?.(visit)) return fetcher({ url, headers, signal, mayFollow });

  const first = await fetcher({ url, headers, signal, mayFollow: () => false });
  const target = targetOf(first);
  if (target) frontier.sessionIds.noteRedirect(visit.url, target);
  if (!target || (!TEMPORARY.has(first.status) && frontier.find(target) !== visit)) return first;
  first.discard();
  // The redirect may only set a cookie and come back.
  const second = await fetcher({ url, headers: referer, signal, mayFollow });
  if (!targetOf(second) && frontier.find(second.url) === visit) return second;
  second.discard();
  throw new Trouble('diverted', `For now it redirects to ${withoutLogin(target)}, so the saved copy stays.`);
}

/** Probes a possible session id in a redirect's target. Undefined when there is nothing to wait for. */
export function probeRedirect(
  { frontier, sessionProbe }: VisitContext,
  visit: Visit,
  reply: Reply,
): Promise<void> | undefined {
  const url = targetOf(reply) ?? withoutFragment(reply.url);
  if (url === visit.url || !isWebUrl(url)) return undefined;
  frontier.sessionIds.noteRedirect(visit.url, url);
  const isWanted = (): boolean => !frontier.find(url) && !frontier.skipReason(url, contextOf(visit));
  return frontier.sessionIds.probe([{ url, needed: visit.needed }], isWanted, sessionProbe);
}

function probeLinks(
  { frontier, sessionProbe, needs = true }: VisitContext,
  visit: Visit,
  page: PageLinks,
): Promise<void> | undefined {
  let contextOfLink: ((link: Link) => LinkContext) | undefined;
  function isWanted(link: Link): boolean {
    if (!(link.kind === 'page' || link.kind === 'frame' || (link.needed && needs))) return false;
    contextOfLink ??= frontier.linkContexts(visit, page);
    const known = frontier.visits.get(link.url);
    return (!known || known.state === 'skipped') && !frontier.skipReason(link.url, contextOfLink(link), known?.skipped);
  }
  const probeSessions = (): Promise<void> | undefined => frontier.sessionIds.probe(page.links, isWanted, sessionProbe);
  return frontier.sortLinks.probe(visit.url, page, isWanted, sessionProbe)?.then(probeSessions) ?? probeSessions();
}

/** Returns the visit that the reply's body belongs to, or undefined if the body is not wanted. */
export function handleRedirect({ frontier, onEvent }: VisitContext, visit: Visit, reply: Reply): Visit | undefined {
  const unfollowed = targetOf(reply);
  const address = unfollowed ?? withoutFragment(reply.url);
  const known = frontier.find(address);
  // A route in the fragment is served by the address without it.
  if (!unfollowed && (known === visit || address === withoutFragment(visit.url))) return visit;

  const isWanted = !unfollowed && known?.state !== 'active' && known?.state !== 'done';
  if (!isWanted) reply.discard();
  if (!isWebUrl(address)) throw new Trouble('bad-redirect', 'It redirects to something that is not a web address.');
  for (let step = known; step; step = step.redirectsTo) {
    if (step === visit) throw new Trouble('redirect-loop', 'It redirects in a loop.');
  }
  const hops = (visit.hops ?? 0) + 1;
  if (hops > LIMITS.redirects) throw new Trouble('redirect-loop', `It redirects more than ${LIMITS.redirects} times.`);

  // A browser follows redirects without asking, so the reply may come from an address that is ruled out.
  const isTaken =
    isWanted && (known?.state === 'queued' || !frontier.skipReason(address, contextOf(visit), known?.skipped));
  if (isWanted && !isTaken) reply.discard();
  const to = frontier.redirect(visit, address, contextOf(visit), isTaken);
  to.hops ??= hops;
  onEvent({ kind: 'redirect', visit, to });
  return isTaken ? to : undefined;
}

/** Reads the body and follows its links. Calls `onRead` once it is downloaded, or `onFile` if it cannot have links. */
export async function readReply(
  crawl: VisitContext,
  visit: Visit,
  reply: Reply,
  stages: { onRead(): void; onFile(): void },
): Promise<void> {
  const { frontier, store, onEvent } = crawl;
  const { status } = reply;
  const isUnchanged = status === 304 && store?.hasCopy?.(visit);
  if (status >= 300) {
    reply.discard();
    if (!isUnchanged) throw new StatusTrouble(reply);
  }
  if (visit.named) frontier.addScopeOf(visit);
  if (isUnchanged) {
    stages.onRead();
    await reply.yieldToRequests?.();
    return finishUnchanged(crawl, visit);
  }
  onEvent({ kind: 'reading', visit });
  const contentType = reply.header('content-type') ?? '';
  if (!isDocument(crawl, visit, reply)) {
    stages.onFile();
    if (store) await store.saveFile(visit, reply);
    else reply.discard();
    return onEvent({ kind: 'file', visit, status, contentType });
  }
  const snapshot = { bytes: await readBody(reply), contentType, url: visit.url };
  stages.onRead();
  await reply.yieldToRequests?.();
  const fetched: CrawledDocument = { snapshot, page: readLinks(withRefresh(snapshot, reply), visit.kind) };
  const document = crawl.drawer ? await crawl.drawer.read(visit, fetched, reply) : fetched;
  if (!document) return finishUnchanged(crawl, visit);
  await store?.checkDocument?.(visit, document, reply);
  frontier.traps.score(visit, document.page);
  await probeLinks(crawl, visit, document.page);
  crawl.signal?.throwIfAborted();
  const whole = withParts(document.page, document.drawing?.parts);
  frontier.follow(visit, whole.links, whole);
  await store?.saveDocument(visit, document, reply);
  onEvent({ kind: 'page', visit, status, ...document });
}

/** Continues the crawl from the links of the saved copy. */
export function followSavedLinks({ frontier, store }: VisitContext, visit: Visit, status?: number): void {
  const indexed = frontier.readsMarkup ? undefined : store?.indexedLinks?.(visit, status);
  const page = indexed ? undefined : store?.savedLinks?.(visit, status);
  const links = indexed ?? page?.links;
  if (!links) return;
  frontier.traps.scoreSaved(visit, links);
  frontier.follow(visit, links, page);
}

export function finishUnchanged(crawl: VisitContext, visit: Visit): void {
  followSavedLinks(crawl, visit);
  crawl.onEvent({ kind: 'unchanged', visit });
}

/** A `Refresh` header becomes the tag that means the same, so that it is followed, and works from a file too. */
function withRefresh(snapshot: Snapshot, { header }: Reply): Snapshot {
  const refresh = header('refresh') ?? '';
  if (!/[;,]\s*\S/.test(refresh) || !isHtmlType(snapshot.contentType)) return snapshot;
  const tag = new TextEncoder().encode(`<meta http-equiv="refresh" content="${escapeHtml(escapeBytes(refresh))}">`);
  return { ...snapshot, bytes: joinBytes([snapshot.bytes, tag]) };
}

function isDocument({ needs = true }: VisitContext, visit: Visit, reply: Reply): boolean {
  const contentType = reply.header('content-type') ?? '';
  const syntax = syntaxOf(contentType, visit.kind);
  if (syntax === undefined || reply.status === 206) return false;
  if (syntax === 'html')
    return contentType !== '' || !/\.(?!html?|php|aspx?|jsp|cgi)\w+(?:\?|$)/i.test(pathOf(visit.url));
  if (!needs) return contentType.includes('xhtml');
  // A script or a drawing that is too large to read can still be saved as it is.
  return !(Number(reply.header('content-length')) > LIMITS.pageBytes);
}

function targetOf(reply: Reply): string | undefined {
  const location = reply.status >= 300 && reply.status < 400 && reply.status !== 304 && reply.header('location');
  return location ? withoutFragment(URL.parse(escapeBytes(location), reply.url)?.href ?? 'invalid:') : undefined;
}

function contextOf({ kind, needed, depth, named, from, trapScore }: Visit): LinkContext {
  return { kind, needed, depth, named, from, trapScore, redirected: true };
}
