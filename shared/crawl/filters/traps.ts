import { getOrCreate } from '../../get-or-create.ts';
import { hashOf } from '../../hash.ts';
import type { PageLinks } from '../../links/find-links.ts';
import type { CrawlOptions } from '../options.ts';
import type { BareLink, Visit } from '../visit.ts';
import { textsOf } from './same-content.ts';

const TRAP_LIMITS = {
  urlLength: 2000,
  /** The score at which a chain is cut. Each page adds 1, or one of the next two when it brings nothing new. */
  score: 5000,
  stale: 5,
  staleWithQueryOrDate: 25,
  /** From this score on, a chain does not go to unlikely years. */
  scoreForDates: 100,
  /** Sets of parameter names on one path. */
  queryForms: 100,
} as const;

/** Content is compared only in longer chains of links, which most sites do not have. */
const SHORT_CHAIN = 5;
/** While more of a page's resources than this are still downloading, it is too early to call it stale. */
const MANY_AWAITED = 16;
const MAX_AWAITED = 200;
/** A counter or a clock shows up to three new numbers, and a table of data more. */
const FEW_NUMBERS = 3;
const MAX_HASHES = 500_000;
const NUMBER = /\d+(?:[.,]\d+)?/g;
const REPEATED_FOLDERS = /((?:\/[^/]*){1,4}?)\1{3}(?=\/)/;
const YEAR = /\b(?:year=(\d{4})\b|(\d{4})(?:[-/]|&month=)(?:0?[1-9]|1[0-2])\b)/i;

/** Tells calendars, counters and other traps from large sites: their pages stop bringing new content. */
export class TrapDetector {
  readonly #thisYear = new Date().getFullYear();
  readonly #queryForms = new Map<string, Set<string>>();
  /** Hashes of the texts, numbers and files that long chains have shown. */
  readonly #seen = new Set<number>();
  /** A page's files download after it is scored, so the unfinished ones count for the next page of the chain. */
  readonly #awaited = new WeakMap<Visit, Pick<BareLink, 'url' | 'needed'>[]>();
  readonly #ledToNewText = new WeakSet<Visit>();

  constructor(
    private readonly options: Pick<CrawlOptions, 'digestOf'>,
    private readonly find: (url: string) => Visit | undefined,
  ) {}

  /** Scores a document that has been fetched, before its links are followed. */
  score(visit: Visit, page: PageLinks): void {
    const { url, from, depth } = visit;
    visit.size = page.source.length;
    this.#reopen(visit, page.links);
    if (visit.trapScore < SHORT_CHAIN) visit.trapScore += from ? 1 : 0;
    else {
      const hasNewText = this.#hasNewText(page);
      const isNew = this.#hasNewFiles(visit, page.links) || hasNewText;
      if (hasNewText && from) this.#ledToNewText.add(from);
      // Frames and style sheets have their page's depth, so a chain of those must count its own length.
      if (isNew) visit.trapScore = visit.needed ? visit.trapScore + 1 : Math.max(depth, SHORT_CHAIN);
      else if (this.#isUndecided(visit)) visit.trapScore++;
      else if (from)
        visit.trapScore += url.includes('?') || YEAR.test(url) ? TRAP_LIMITS.staleWithQueryOrDate : TRAP_LIMITS.stale;
    }
    if (visit.size !== from?.size || url.split('/').length <= from.url.split('/').length) return;
    // A server that gives one page for every address: its relative links lead ever deeper.
    visit.repeatHash = hashOf(page.source);
    if (visit.repeatHash === from.repeatHash) visit.trapScore = TRAP_LIMITS.score;
  }

  /** A saved page keeps its score, unless its files show that it belongs to a real series. */
  scoreSaved(visit: Visit, links: readonly BareLink[]): void {
    if (visit.trapScore < SHORT_CHAIN || visit.needed || !this.options.digestOf) return;
    this.#reopen(visit, links);
    if (this.#hasNewFiles(visit, links)) visit.trapScore = Math.max(visit.depth, SHORT_CHAIN);
  }

  /** Call it once for each address, since it counts the forms of queries. */
  isTrap(url: string, from: Visit): boolean {
    if (from.trapScore >= TRAP_LIMITS.score) return true;
    const [path = '', query] = url.split('?', 2);
    if (REPEATED_FOLDERS.test(path)) return true;
    // One long address may be a signed one. A long one that leads to a longer one is growing.
    if (url.length > TRAP_LIMITS.urlLength && from.url.length > TRAP_LIMITS.urlLength / 2) return true;
    if (from.trapScore >= TRAP_LIMITS.scoreForDates) {
      const year = Number(YEAR.exec(url)?.slice(1).find(Boolean));
      const isStale = from.trapScore - from.depth >= TRAP_LIMITS.scoreForDates;
      if (year > this.#thisYear + 2 || (year < 1990 && isStale)) return true;
    }
    if (!query?.includes('&')) return false;
    const forms = getOrCreate(this.#queryForms, path, () => new Set<string>());
    const form = query.replace(/=[^&]*/g, '');
    if (forms.size < TRAP_LIMITS.queryForms) forms.add(form);
    return !forms.has(form);
  }

  /** An earlier run cut the chain here before it had this page's images. Lowers the score, to judge a few more pages. */
  #reopen(visit: Visit, links: readonly BareLink[]): void {
    const { digestOf } = this.options;
    if (visit.trapScore < TRAP_LIMITS.score || !digestOf) return;
    const isMissing = ({ url, kind }: BareLink): boolean => kind === 'image' && !this.find(url) && !digestOf(url);
    if (links.some(isMissing)) visit.trapScore = TRAP_LIMITS.score - SHORT_CHAIN * TRAP_LIMITS.staleWithQueryOrDate;
  }

  #hasNewText({ source }: PageLinks): boolean {
    const texts = textsOf(source);
    const newWords = this.#countNew(texts.map((text) => text.replace(NUMBER, '')));
    return this.#countNew(texts.join(' ').match(NUMBER) ?? []) > FEW_NUMBERS || newWords > 0;
  }

  /** Compares hashes, since a tracking pixel has a new address on each page. A map has only the addresses. */
  #hasNewFiles(visit: Visit, links: readonly BareLink[]): boolean {
    const { digestOf } = this.options;
    if (!digestOf) {
      return this.#countNew(links.flatMap(({ url, kind }) => (kind === 'image' || kind === 'media' ? url : []))) > 0;
    }
    const { from } = visit;
    const files = [...((from && this.#awaited.get(from)) ?? []), ...links.map(({ url, needed }) => ({ url, needed }))];
    const awaited = files.filter(({ url }) => !['done', 'skipped'].includes(this.find(url)?.state ?? ''));
    this.#awaited.set(visit, awaited.slice(0, MAX_AWAITED));
    const digests = files.flatMap(({ url }) => digestOf(this.find(url)?.url ?? url) ?? []);
    return this.#countNew(digests) > 0 || (from?.from !== undefined && this.#ledToNewText.has(from.from));
  }

  #isUndecided(visit: Visit): boolean {
    const pictures = this.#awaited.get(visit)?.flatMap(({ url, needed }) => (needed ? url : []));
    return new Set(pictures).size > MANY_AWAITED;
  }

  #countNew(pieces: readonly string[]): number {
    if (this.#seen.size > MAX_HASHES) this.#seen.clear();
    const before = this.#seen.size;
    for (const piece of pieces) this.#seen.add(hashOf(piece));
    return this.#seen.size - before;
  }
}
