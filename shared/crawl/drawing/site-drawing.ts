import pLimit from 'p-limit';
import { getOrCreate } from '../../get-or-create.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { LIMITS } from '../../limits.ts';
import { type Link, type PageLinks, readLinks } from '../../links/find-links.ts';
import { withoutFragment } from '../../net/address.ts';
import { snapshotPage, withoutAdditions } from '../../render/snapshot-page.ts';
import { escapeHtml } from '../../text/escape.ts';
import { Trouble } from '../../trouble.ts';
import { mayHaveSideEffects, skipHintOf } from '../filters/action-links.ts';
import { type PagePart, partLink } from '../parts.ts';
import { originOf } from '../scope.ts';
import type { CrawledDocument, Visit } from '../visit.ts';
import type { CrawlDrawingContext } from './context.ts';
import { type DrawingTools, type OpenPage, type PageToDraw, withDrawnPage } from './draw-visit.ts';
import type { DrawingNeed } from './drawing-need.ts';
import { withRoutesAsPages, withWholeRoutes } from './hash-routes.ts';
import {
  followRoutedLink,
  hasHistoryState,
  hideCookieBanner,
  pointAtLinks,
  scrollThrough,
  useSearchField,
} from './in-page.ts';
import { compareDrawn, type Drawn, failureOf } from './judge-drawing.ts';
import { kindKeyOf, PageKind } from './page-kinds.ts';
import type { PageRequests } from './page-requests.ts';
import { isScriptLink } from './script-traits.ts';
import { SiteParts } from './site-parts.ts';
import { searchFiles } from './site-search.ts';
import { documentWithoutScripts, withoutScripts } from './static-page.ts';

const MOST = { screens: 30, linksPointedAt: 50, linksTried: 10, tries: 5 } as const;

/** What one drawing of a page found. */
interface Findings {
  drawn?: Drawn;
  /** Where its scripts sent the browser instead. */
  leftFor?: string;
  /** Its requests were still waiting their turn when time was up. */
  isCutShort?: boolean;
  routes: boolean;
  /** What it asked for to draw itself and to follow links, and with that all else. */
  requested: string[];
  parts: PagePart[];
}

/** Draws the pages of a crawl that need it, and learns which of them do not. */
export class SiteDrawing {
  readonly drawn = new Set<Visit>();
  readonly #tools: DrawingTools;
  readonly #limit = pLimit(LIMITS.drawnAtOnce);
  readonly #kinds = new Map<string, PageKind>();
  readonly #placeParameters = new Set<string>();
  readonly #pointedAt = new Set<string>();
  readonly #followed = new Set<string>();
  #searchPage?: PageToDraw;
  #hasSearched = false;

  /** `linked` are the scripts and styles that the crawl finds without drawing. */
  constructor(
    private readonly crawl: CrawlDrawingContext,
    requests: PageRequests,
    private readonly linked: ReadonlySet<string>,
  ) {
    this.#tools = { crawl, requests, parts: new SiteParts(crawl, requests) };
  }

  /** The document to save and follow in place of the fetched one. */
  read(fetched: PageToDraw, document: CrawledDocument, need: DrawingNeed, isForced: boolean): Promise<CrawledDocument> {
    const { visit } = fetched;
    const { parts } = this.#tools;
    const scripts = document.page.links.filter(isScriptLink).map(({ url }) => url);
    parts.patterns.addPage(visit.url, scripts);
    const isPredictable = (url: string): boolean => this.linked.has(url) || parts.patterns.predicts(url);
    const kind = getOrCreate(this.#kinds, kindKeyOf(visit, document, need), () => new PageKind(isPredictable));
    const mustDraw = isForced || need.sign === 'shell' || this.crawl.mode === 'always';
    return this.#limit(async () => {
      this.crawl.signal.throwIfAborted();
      const result =
        !mustDraw && kind.skips(visit)
          ? this.#undrawn(document, kind)
          : await this.#draw(fetched, document, need, kind);
      if (result.drawing?.holds === 'stripped' || (kind.routes && need.sign !== 'shell'))
        parts.addRouted(visit, scripts);
      return result;
    });
  }

  /** Work for when the crawl is idle. Gives the pages that must be drawn after all. */
  async finish(): Promise<Visit[]> {
    const { frontier, store, goal } = this.crawl;
    const misjudged = [...this.#kinds.values()].flatMap((kind) => kind.takeMisjudged());
    if (misjudged.length > 0 || goal !== 'site') return misjudged;
    function addParts(from: Visit, parts: readonly PagePart[]): void {
      store?.addParts?.(from, parts);
      for (const { url, kind } of parts) frontier.admit(url, { kind, needed: true, depth: from.depth, from });
    }
    await this.#tools.parts.guess((page, part) => addParts(page, [part]));
    if (!this.#searchPage || this.#hasSearched) return [];
    this.#hasSearched = true;
    function* pages(): Iterable<PageLinks> {
      for (const visit of frontier.visits.values()) {
        const page = visit.kind === 'page' && visit.state === 'done' && store?.savedLinks?.(visit);
        if (page && page.syntax === 'html') yield page;
      }
    }
    // The copy is whole without the site's own search.
    addParts(this.#searchPage.visit, await searchFiles(this.#tools, this.#searchPage, pages).catch(() => []));
    return [];
  }

  #undrawn(document: CrawledDocument, kind: PageKind): CrawledDocument {
    const parts = kind.common.flatMap((url) => this.#tools.parts.find(url) ?? []);
    return this.#asFetched(document, kind.routes, parts);
  }

  #asFetched(document: CrawledDocument, routes: boolean, requested: readonly PagePart[]): CrawledDocument {
    const { goal } = this.crawl;
    const parts = requested.filter(({ kind }) => goal === 'site' || kind === 'page');
    if (routes && goal !== 'links') return documentWithoutScripts(document, parts, goal);
    return { ...document, drawing: { holds: 'served', source: document.snapshot, parts } };
  }

  async #draw(
    fetched: PageToDraw,
    document: CrawledDocument,
    need: DrawingNeed,
    kind: PageKind,
  ): Promise<CrawledDocument> {
    const { mode, goal, frontier } = this.crawl;
    let findings = await this.#open(fetched, need, kind);
    // Where the crawl is paced slowly, each try finds more of the page's files in the cache.
    for (let tries = 1, had = 0; findings.isCutShort && findings.parts.length > had && tries < MOST.tries; tries++) {
      had = findings.parts.length;
      findings = await this.#open(fetched, need, kind);
    }
    const { drawn, leftFor = '', routes, parts } = findings;
    if (!drawn) return this.#redirecting(document, need, leftFor);
    const comparison = await compareDrawn(document, drawn, need);
    const { drewContent, addsToPage, newLinks } = comparison;
    const mayLackContent = need.sign === 'shell' || need.sign === 'placeholder' || drewContent;
    const failure = mayLackContent && (await failureOf(drawn, comparison));
    const holdsDrawn = mode === 'always' || drewContent || ((routes || kind.routes) && addsToPage);
    const isNew = goal === 'links' ? newLinks.length > 0 : holdsDrawn || newLinks.length > 0;
    kind.record({
      routes,
      addsToPage: isNew || Boolean(failure),
      requested: new Set(goal === 'site' ? findings.requested : []),
    });
    if (failure) throw failure;
    this.drawn.add(fetched.visit);
    if (!holdsDrawn) {
      const links = newLinks.filter((link) => !frontier.asUser || !skipHintOf(drawn.page, link));
      const own = parts.filter(({ url }) => kind.routes || originOf(url) === originOf(fetched.visit.url));
      return this.#asFetched(document, kind.routes, [
        ...own,
        ...links.map(({ url }) => ({ url, kind: 'page' }) as const),
      ]);
    }
    const all = goal === 'site' ? [...document.page.links.filter(({ needed }) => needed), ...parts] : [];
    const snapshot = { ...drawn.snapshot, bytes: drawn.page.bytes, url: fetched.visit.url };
    return { snapshot, page: drawn.page, drawing: { holds: 'drawn', source: document.snapshot, parts: all } };
  }

  /** A shell that only sends the browser on becomes a page that does so without scripts. */
  #redirecting(document: CrawledDocument, { sign }: DrawingNeed, url: string): CrawledDocument {
    const source = document.snapshot;
    if (sign !== 'shell') return this.#asFetched(document, false, [{ url, kind: 'page' }]);
    if (url === withoutFragment(source.url)) throw new Trouble('draw-failed', 'Its scripts only load it again.');
    const address = escapeHtml(url);
    const html = `<!doctype html><meta http-equiv="refresh" content="0; url=${address}"><a href="${address}">${address}</a>`;
    const snapshot = { ...source, contentType: 'text/html', bytes: new TextEncoder().encode(html) };
    const parts = this.crawl.goal === 'site' ? document.page.links.filter(isScriptLink) : [];
    return { snapshot, page: readLinks(snapshot), drawing: { holds: 'drawn', source, parts } };
  }

  async #open(fetched: PageToDraw, need: DrawingNeed, kind: PageKind): Promise<Findings> {
    const findings: Findings = { routes: false, requested: [], parts: [] };
    let parts: OpenPage['parts'] = new Map();
    let requested: string[] | undefined;
    const noteRequests = (): string[] => [...parts.values()].flatMap(({ url, kind }) => (kind === 'image' ? [] : url));
    const hooks = { onLeave: (url: string) => void Object.assign(findings, { leftFor: url }) };
    await withDrawnPage(this.#tools, fetched, hooks, async (open) => {
      const { page, settle, refusals } = open;
      parts = open.parts;
      await page.evaluate(hideCookieBanner);
      if (await page.evaluate(scrollThrough, undefined, MOST.screens)) await settle();
      const snapshot = await snapshotPage(page);
      const asked = page.requests?.() ?? [];
      findings.isCutShort =
        asked.some(({ kind, endedAt }) => !endedAt && /script|data/.test(kind)) &&
        Date.now() - (asked[0]?.startedAt ?? 0) > LIMITS.drawingMs / 2;
      const hasFetched = asked.some(({ kind, status }) => kind === 'data' && status === 200);
      findings.drawn = {
        snapshot,
        page: this.#linksOf(withoutAdditions(snapshot), fetched.visit),
        hasFetched,
        refusals: [...refusals],
      };
      if (this.crawl.goal === 'links') return;
      const mayRoute = need.traits.has('routes');
      findings.routes = mayRoute && (await page.evaluate(hasHistoryState));
      // With the user's login, the page is only looked at.
      if (this.crawl.frontier.asUser) {
        findings.routes ||= mayRoute && need.traits.has('hydrates');
        return;
      }
      const searches = this.crawl.goal === 'site' && kind.isOnTrial;
      if (searches && (await page.evaluate(useSearchField))) {
        this.#searchPage ??= fetched;
        requested = noteRequests();
        await settle();
      }
      const forSearch = new Set(requested && noteRequests().slice(requested.length));
      if (mayRoute && need.sign !== 'shell') await this.#tryRouter(open, fetched.visit, findings, kind.isOnTrial);
      requested = noteRequests().filter((url) => !forSearch.has(url));
    });
    return { ...findings, requested: requested ?? noteRequests(), parts: [...parts.values()] };
  }

  /** A router asks for other files than a page does when it is opened. Pointing at links and following one shows which. */
  async #tryRouter({ page, settle }: OpenPage, visit: Visit, findings: Findings, follows: boolean): Promise<void> {
    const { drawn } = findings;
    const isHarmless = (link: Link): boolean =>
      link.kind === 'page' &&
      link.url !== visit.url &&
      originOf(link.url) === originOf(visit.url) &&
      !mayHaveSideEffects(link.url, false) &&
      !(drawn && skipHintOf(drawn.page, link));
    const isWanted = (url: string): boolean =>
      this.crawl.goal === 'page' ||
      !this.crawl.frontier.skipReason(url, { ...partLink({ url, kind: 'page' }), depth: visit.depth + 1 });
    const harmless = (drawn?.page.links ?? [])
      .filter((link) => follows || !this.#pointedAt.has(link.url))
      .filter(isHarmless);
    const urls = [...new Set(harmless.map(({ url }) => url))];
    const fresh = urls.filter((url) => !this.#pointedAt.has(url) && isWanted(url)).slice(0, MOST.linksPointedAt);
    if (this.crawl.goal === 'site' && fresh.length > 0) {
      for (const url of fresh) this.#pointedAt.add(url);
      await page.evaluate(pointAtLinks, undefined, fresh);
      await settle();
    }
    if (!follows || (findings.routes && this.crawl.goal === 'page')) return;
    const rank = (url: string): number => Number(this.#followed.has(url)) + 2 * Number(!isWanted(url));
    const candidates = urls.sort((a, b) => rank(a) - rank(b)).slice(0, MOST.linksTried);
    this.#followed.add(candidates[0] ?? '');
    const taken = await page.evaluate(followRoutedLink, undefined, candidates);
    if (!taken) return;
    this.#followed.add(taken);
    findings.routes = true;
    if (this.crawl.goal === 'site') await settle();
  }

  #linksOf(drawn: Snapshot, visit: Visit): PageLinks {
    const snapshot = withWholeRoutes(withoutScripts(drawn), this.#placeParameters);
    return withRoutesAsPages(readLinks(snapshot), visit.url);
  }
}
