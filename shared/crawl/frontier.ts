import type { PageLinks } from '../links/find-links.ts';
import { withoutLogin } from '../net/address.ts';
import { isPrivateUrl } from '../net/private-address.ts';
import { mayHaveSideEffects, skipHintOf } from './filters/action-links.ts';
import { canonicalUrl } from './filters/canonical-url.ts';
import { nextPageOf } from './filters/link-meaning.ts';
import { SessionIds } from './filters/session-ids.ts';
import { SortLinks } from './filters/sort-links.ts';
import { TrapDetector } from './filters/traps.ts';
import type { CrawlOptions } from './options.ts';
import { originOf, pathOf, scopePrefix, scopeTest } from './scope.ts';
import type { BareLink, SkipReason, Visit } from './visit.ts';

const MAX_CRAWL_PAGES = 1_000_000;

/** How the crawl reached an address. */
export interface LinkContext extends Pick<Visit, 'kind' | 'needed' | 'depth' | 'from'> {
  readonly named?: boolean;
  readonly trapScore?: number;
  /** A redirect's target, which does not count as another page. */
  readonly redirected?: boolean;
  /** A reason to skip it that comes from the link's markup or label. */
  readonly hint?: SkipReason;
}

/** Remembers every address that a crawl has met, and decides which of them to fetch. */
export class Frontier {
  readonly visits = new Map<string, Visit>();
  /** The first named page, after redirects. */
  start?: Visit;
  readonly sessionIds = new SessionIds();
  readonly sortLinks = new SortLinks();
  readonly traps: TrapDetector;
  readonly #scopes = new Map<string, (url: string) => boolean>();
  /** The `http:` forms of the `https:` origins in scope. Links to them count as links to the secure page. */
  readonly #upgraded = new Set<string>();
  readonly #namedOrigins = new Set<string>();
  readonly #allowed: ReadonlySet<string>;
  #asUser: boolean;
  #beganInPublic = false;
  #pages = 0;

  constructor(
    private readonly options: CrawlOptions,
    private readonly enqueue: (visit: Visit) => void,
  ) {
    this.#asUser = options.asUser ?? false;
    this.#allowed = new Set(options.follow?.map(canonicalUrl));
    this.traps = new TrapDetector(options, (url) => this.find(url));
  }

  /** The requests carry the user's login. */
  get asUser(): boolean {
    return this.#asUser;
  }

  /** The user wants this address, though it looks as if it might act. */
  isAllowed(url: string): boolean {
    return this.#allowed.has(canonicalUrl(url));
  }

  find(url: string): Visit | undefined {
    return this.visits.get(url) ?? this.visits.get(this.#keyOf(url));
  }

  addNamed(url: string, state?: Visit['state']): Visit {
    this.#namedOrigins.add(originOf(withoutLogin(url)));
    this.#asUser ||= withoutLogin(url) !== url;
    this.#beganInPublic ||= !isPrivateUrl(url);
    return this.admit(url, { kind: 'page', needed: false, depth: 1, named: true }, state);
  }

  /** Call it when a named page has answered, since its scope depends on where it redirects. */
  addScopeOf(visit: Visit): void {
    const { scope } = this.options;
    this.start ??= visit;
    if (visit.url.startsWith('https:')) this.#upgraded.add(originOf(visit.url).replace('https:', 'http:'));
    if (scope) this.#scopes.set(scopePrefix(visit.url, scope), scopeTest(visit.url, scope));
  }

  /** Whether the tags and labels of links decide which are followed. If not, `follow` needs no `page`. */
  get readsMarkup(): boolean {
    return this.#asUser || this.options.scope === 'next';
  }

  follow(from: Visit, links: readonly BareLink[], page?: PageLinks): void {
    const contextOf = this.linkContexts(from, page);
    for (const link of worthFollowing(links, this.options.needs ?? true)) this.admit(link.url, contextOf(link));
  }

  linkContexts(from: Visit, page?: PageLinks): (link: BareLink) => LinkContext {
    const { needs = true, scope } = this.options;
    const next = scope === 'next' && page?.syntax === 'html' ? nextPageOf(page, from.url) : undefined;
    const hints = this.#asUser && page ? skipHintsIn(page) : undefined;
    return (link) => {
      const { url, kind } = link;
      const needed = link.needed && needs;
      const isOffSeries = scope === 'next' && !needed && url !== next;
      const hint = isOffSeries ? 'scope' : hints?.get(url);
      return { kind, needed, from, depth: from.depth + (link.needed ? 0 : 1), hint };
    };
  }

  /** Queues the address unless it is known or ruled out. In any other `state` it is only recorded. */
  admit(address: string, context: LinkContext, state: Visit['state'] = 'queued'): Visit {
    const {
      kind,
      needed,
      depth,
      from,
      named = false,
      trapScore = isAssetOfPage(context) ? 0 : (from?.trapScore ?? 0),
    } = context;
    const known = this.find(address);
    if (known && known.state !== 'skipped') {
      if (!known.named && from !== known) known.from ??= from;
      if (known.state !== 'queued') return known;
      if (needed && (!known.needed || kind === 'module')) Object.assign(known, { kind, needed });
      known.named ||= named;
      if (depth < known.depth) this.enqueue(Object.assign(known, { depth }));
      return known;
    }
    const url = known?.url ?? this.#keyOf(address);
    const found = address !== url && originOf(address) === originOf(url) ? address : undefined;
    const skipped = state === 'queued' ? this.skipReason(url, context, known?.skipped) : undefined;
    if (known && skipped && (skipped === known.skipped || skipped === 'scope' || skipped === 'level')) return known;

    const fields: Visit = {
      url,
      found,
      kind,
      needed,
      named,
      depth,
      from,
      state,
      skipped,
      redirectsTo: undefined,
      hops: undefined,
      size: undefined,
      repeatHash: undefined,
      trapScore,
    };
    const visit = known ? Object.assign(known, fields) : fields;
    this.visits.set(url, visit);
    if (skipped) this.skip(visit, skipped);
    else if (state === 'queued') {
      if (!needed && !context.redirected) this.#pages++;
      this.enqueue(visit);
    }
    return visit;
  }

  skip(visit: Visit, reason: SkipReason): void {
    visit.state = 'skipped';
    visit.skipped = reason;
    this.options.onEvent({ kind: 'skipped', visit, reason });
  }

  /** With `hasReply`, the target is not requested again. */
  redirect(source: Visit, address: string, context: LinkContext, hasReply: boolean): Visit {
    const target = this.admit(address, context, hasReply ? 'active' : 'queued');
    if (hasReply) target.state = 'active';
    if (source.named && target.state === 'done') this.addScopeOf(target);
    // A site that sends example.org on to www.example.org may well link to both.
    if (source.named && pathOf(source.url) === pathOf(target.url)) this.addScopeOf(source);
    source.state = 'done';
    source.redirectsTo = target;
    return target;
  }

  skipReason(url: string, context: LinkContext, earlier?: SkipReason): SkipReason | undefined {
    const { level = Infinity, maxPages, ignores } = this.options;
    const { needed, named, from, hint } = context;
    if (!named) {
      if (earlier === 'action' || earlier === 'ignored' || (earlier === 'robots' && !isExempt(context))) return earlier;
      if (!needed && (hint === 'scope' || !this.#inScope(url, from))) return 'scope';
      if (!needed && context.depth > level) return 'level';
      if (ignores?.(url)) return 'ignored';
      const guess = this.#asUser && mayHaveSideEffects(url, needed) ? 'action' : hint;
      if (guess && !this.#allowed.has(url)) return guess;
      if (!needed && !context.redirected && this.#pages >= (maxPages ?? MAX_CRAWL_PAGES)) return 'limit';
      if (this.#isEndless(url, context)) return 'endless';
    }
    return this.#beganInPublic && !this.#namedOrigins.has(originOf(url)) && isPrivateUrl(url) ? 'private' : undefined;
  }

  #isEndless(url: string, context: LinkContext): boolean {
    const { maxPages, store } = this.options;
    const { from, needed } = context;
    // `maxPages` replaces trap detection, except for frames within frames, which it does not count.
    if (!from || isAssetOfPage(context) || (maxPages && !(needed && from.needed))) return false;
    return this.traps.isTrap(url, from) && !store?.hasCopy?.({ url });
  }

  #inScope(url: string, from: Visit | undefined): boolean {
    for (const contains of this.#scopes.values()) if (contains(url)) return true;
    return this.options.inScope?.(url, from) ?? false;
  }

  #keyOf(address: string): string {
    const url = this.sessionIds.keyOf(this.sortLinks.keyOf(canonicalUrl(address)));
    return this.#upgraded.size > 0 && this.#upgraded.has(originOf(url)) ? url.replace('http:', 'https:') : url;
  }
}

/** A named page and its resources are fetched whatever robots.txt says, as a browser would. */
export function isExempt(context: LinkContext): boolean {
  let step: LinkContext | undefined = context;
  // A style sheet may load another, so the chain is followed, up to a limit.
  for (let steps = 0; step?.needed && steps < 8; steps++) step = step.from;
  return step?.named ?? false;
}

/** A page that is kept gets its images, styles and scripts, whatever its trap score. */
function isAssetOfPage({ kind, needed, from }: LinkContext): boolean {
  return needed && kind !== 'page' && kind !== 'frame' && (from?.kind === 'page' || from?.kind === 'frame');
}

/** Each page once. Resources come first, or an image that is also a link's target could be skipped as out of scope. */
function worthFollowing(links: readonly BareLink[], needs: boolean): BareLink[] {
  const needed: BareLink[] = [];
  const pages = new Map<string, BareLink>();
  for (const link of links) {
    if (link.needed && needs) needed.push(link);
    else if ((link.kind === 'page' || (link.needed && link.kind === 'frame')) && !pages.has(link.url))
      pages.set(link.url, link);
  }
  for (const { url } of needed) pages.delete(url);
  return needed.concat([...pages.values()]);
}

/** If a page links to an address twice, one suspicious link is enough to skip it. */
function skipHintsIn(page: PageLinks): Map<string, SkipReason> {
  const hints = new Map<string, SkipReason>();
  for (const link of page.links) {
    if (!link.needed && link.kind !== 'page') continue;
    const hint = skipHintOf(page, link);
    if (hint && hints.get(link.url) !== 'action') hints.set(link.url, hint);
  }
  return hints;
}
