import { isHtmlType, type Snapshot } from '../html/snapshot.ts';
import { LIMITS } from '../limits.ts';
import { type Link, type PageLinks, readLinks, syntaxOf } from '../links/find-links.ts';
import { isWebUrl, withoutFragment, withoutLogin } from '../net/address.ts';
import { escapeBytes } from '../net/escape-bytes.ts';
import { type Reply, readBody } from '../net/fetcher.ts';
import { joinBytes } from '../net/join-bytes.ts';
import { escapeHtml } from '../text/escape.ts';
import { Trouble } from '../trouble.ts';
import type { Frontier, Lead } from './frontier.ts';
import type { CrawlOptions } from './options.ts';
import { StatusTrouble } from './retries.ts';
import { originOf, pathOf } from './scope.ts';
import type { TrialAccess } from './session-ids.ts';
import type { Visit } from './visit.ts';

/** What the steps of one visit need of their crawl. */
export interface Course extends CrawlOptions {
  readonly frontier: Frontier;
  readonly trials: TrialAccess;
  /** Going by a robots.txt that has been read already. */
  robotsAllow(url: string): boolean;
}

const TEMPORARY = new Set([302, 303, 307]);

export async function ask(course: Course, visit: Visit): Promise<Reply> {
  const { fetcher, keeper, signal, frontier } = course;
  const url = visit.found ?? visit.url;
  const referer = refererFor(visit, visit.from ?? frontier.start);
  // Anything else is left to a visit of its own, under that host's pace and rules.
  const mayFollow = (next: string): boolean => {
    frontier.sessionIds.noteRedirect(visit.url, next);
    const known = frontier.find(next);
    if (known === visit) return true;
    if (!visit.named && (known || originOf(next) !== originOf(visit.url) || !course.robotsAllow(next))) return false;
    return !frontier.objection(next, leadOf(visit));
  };
  const headers = { ...referer, ...keeper?.headers?.(visit) };
  if (!keeper?.holds?.(visit)) return fetcher({ url, headers, signal, mayFollow });

  const first = await fetcher({ url, headers, signal, mayFollow: () => false });
  const target = targetOf(first);
  if (target) frontier.sessionIds.noteRedirect(visit.url, target);
  if (!target || (!TEMPORARY.has(first.status) && frontier.find(target) !== visit)) return first;
  first.discard();
  // The detour may only be setting a cookie.
  const second = await fetcher({ url, headers: referer, signal, mayFollow });
  if (!targetOf(second) && frontier.find(second.url) === visit) return second;
  second.discard();
  throw new Trouble('diverted', `For now it redirects to ${withoutLogin(target)}, so the saved copy stays.`);
}

/** Tries out a possible session id in the address that a redirect has led to. The host may be asked meanwhile. */
export function examineRedirect({ frontier, trials }: Course, visit: Visit, reply: Reply): Promise<void> | undefined {
  const url = targetOf(reply) ?? withoutFragment(reply.url);
  if (url === visit.url || !isWebUrl(url)) return undefined;
  frontier.sessionIds.noteRedirect(visit.url, url);
  const isWanted = (): boolean => !frontier.find(url) && !frontier.objection(url, leadOf(visit));
  return frontier.sessionIds.examine([{ url, needed: visit.needed }], isWanted, trials);
}

function examineLinks(
  { frontier, trials, needs = true }: Course,
  visit: Visit,
  page: PageLinks,
): Promise<void> | undefined {
  let leadTo: ((link: Link) => Lead) | undefined;
  function isWanted(link: Link): boolean {
    if (!(link.kind === 'page' || link.kind === 'frame' || (link.needed && needs))) return false;
    leadTo ??= frontier.leadsFrom(visit, page);
    const known = frontier.visits.get(link.url);
    return (!known || known.state === 'skipped') && !frontier.objection(link.url, leadTo(link), known?.skipped);
  }
  return frontier.sessionIds.examine(page.links, isWanted, trials);
}

/** Deals with redirects. Gives the visit whose content the reply is, if that is still wanted. */
export function arrive({ frontier, onEvent }: Course, visit: Visit, reply: Reply): Visit | undefined {
  const unfollowed = targetOf(reply);
  const address = unfollowed ?? withoutFragment(reply.url);
  const known = frontier.find(address);
  if (known === visit && !unfollowed) return visit;

  const isWanted = !unfollowed && known?.state !== 'active' && known?.state !== 'done';
  if (!isWanted) reply.discard();
  if (!isWebUrl(address)) throw new Trouble('bad-redirect', 'It redirects to something that is not a web address.');
  for (let step = known; step; step = step.redirectsTo) {
    if (step === visit) throw new Trouble('redirect-loop', 'It redirects in a loop.');
  }
  const hops = (visit.hops ?? 0) + 1;
  if (hops > LIMITS.redirects) throw new Trouble('redirect-loop', `It redirects more than ${LIMITS.redirects} times.`);

  // A browser follows redirects unseen, so the reply in hand may come from anywhere.
  const isTaken =
    isWanted && (known?.state === 'queued' || !frontier.objection(address, leadOf(visit), known?.skipped));
  if (isWanted && !isTaken) reply.discard();
  const to = frontier.redirect(visit, address, leadOf(visit), isTaken);
  to.hops ??= hops;
  onEvent({ kind: 'redirect', visit, to });
  return isTaken ? to : undefined;
}

/** Reads the content and follows its links. `onRead` is told when the host is done with it, `onFile` when it has none. */
export async function take(
  course: Course,
  visit: Visit,
  reply: Reply,
  stages: { onRead(): void; onFile(): void },
): Promise<void> {
  const { frontier, keeper, onEvent } = course;
  const { status } = reply;
  const isUnchanged = status === 304 && keeper?.holds?.(visit);
  if (status >= 300) {
    reply.discard();
    if (!isUnchanged) throw new StatusTrouble(reply);
  }
  if (visit.named) frontier.settleAt(visit);
  if (isUnchanged) {
    stages.onRead();
    return passUnchanged(course, visit);
  }
  onEvent({ kind: 'reading', visit });
  const contentType = reply.header('content-type') ?? '';
  if (!isDocument(course, visit, reply)) {
    stages.onFile();
    if (keeper) await keeper.keepFile(visit, reply);
    else reply.discard();
    return onEvent({ kind: 'file', visit, status, contentType });
  }
  const snapshot = { bytes: await readBody(reply), contentType, url: visit.url };
  stages.onRead();
  const document = { snapshot, page: readLinks(withRefresh(snapshot, reply), visit.kind) };
  await keeper?.vet?.(visit, document, reply);
  frontier.series.score(visit, document.page);
  await examineLinks(course, visit, document.page);
  course.signal?.throwIfAborted();
  frontier.follow(visit, document.page);
  await keeper?.keepDocument(visit, document, reply);
  onEvent({ kind: 'page', visit, status, ...document });
}

/** Goes on by the links of the keeper's copy. */
export function passThrough({ frontier, keeper }: Course, visit: Visit, status?: number): void {
  const page = keeper?.recall?.(visit, status);
  if (!page) return;
  frontier.series.scoreSaved(visit, page);
  frontier.follow(visit, page);
}

export function passUnchanged(course: Course, visit: Visit): void {
  passThrough(course, visit);
  course.onEvent({ kind: 'unchanged', visit });
}

/** A `Refresh` header becomes the tag that means the same, so that it is followed, and works from a file too. */
function withRefresh(snapshot: Snapshot, { header }: Reply): Snapshot {
  const refresh = header('refresh') ?? '';
  if (!/[;,]\s*\S/.test(refresh) || !isHtmlType(snapshot.contentType)) return snapshot;
  const tag = new TextEncoder().encode(`<meta http-equiv="refresh" content="${escapeHtml(escapeBytes(refresh))}">`);
  return { ...snapshot, bytes: joinBytes([snapshot.bytes, tag]) };
}

function isDocument({ needs = true }: Course, visit: Visit, reply: Reply): boolean {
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

function leadOf({ kind, needed, depth, named, from, tedium }: Visit): Lead {
  return { kind, needed, depth, named, from, tedium, redirected: true };
}

/** What a browser would say, for sites that give their pictures only to their own pages. */
function refererFor({ url, named }: Visit, from: Visit | undefined): Record<string, string> {
  if (named || !from || (from.url.startsWith('https:') && !url.startsWith('https:'))) return {};
  return { referer: originOf(from.url) === originOf(url) ? from.url : `${originOf(from.url)}/` };
}
