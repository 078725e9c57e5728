import { getOrCreate } from '../../get-or-create.ts';
import type { Link } from '../../links/find-links.ts';
import { originOf } from '../scope.ts';
import { canonicalUrl, withoutPossibleSession } from './canonical-url.ts';
import { type ContentSample, isSameContent } from './same-content.ts';

/** How many probes must find a session id before further addresses are assumed to have one. */
const PROBES = { usual: 3, whenInDoubt: 20 } as const;

/** What probes have shown about the addresses of one path. */
interface PathEvidence {
  /** How many were the same page as without the parameter, or as with another value. */
  same: number;
  /** How many were another page than without the parameter. */
  needed: number;
  verdict?: 'session' | 'meaningful';
}

interface SessionCandidate {
  readonly url: string;
  /** Without the parameter. */
  readonly bare: string;
  /** The parameter as `name=value`. */
  readonly pair: string;
  readonly needed: boolean;
}

export interface SessionProbe {
  /** An earlier run has saved it under this very address. */
  isSaved(url: string): boolean;
  /** Whether robots.txt lets the address be fetched. */
  allows(url: string): Promise<boolean>;
  /** Undefined when the server gave no clear answer. */
  sample(url: string): Promise<ContentSample | 'missing' | undefined>;
}

/**
 * Finds out whether a parameter such as `sid` holds a session or says which page is meant, by fetching a few addresses
 * with and without it. Until that is known, the parameter counts as part of the address.
 */
export class SessionIds {
  readonly #paths = new Map<string, PathEvidence>();
  /** By origin and parameter name, how many probes found a session. */
  readonly #sessionsFound = new Map<string, number>();
  /** The outcome for each address that was tried. */
  readonly #keys = new Map<string, string>();
  /** By bare address, the first address that turned out to need its parameter. */
  readonly #firstNeeded = new Map<string, string>();
  #lastProbe: Promise<void> = Promise.resolve();

  /** The address under which a page is known. `url` is canonical. */
  keyOf(url: string): string {
    const { bare } = withoutPossibleSession(url);
    if (bare === url) return url;
    const isSession = this.#paths.get(withoutQuery(url))?.verdict === 'session';
    return this.#keys.get(url) ?? (isSession ? (this.#firstNeeded.get(bare) ?? bare) : url);
  }

  /** A page that redirects to itself with such a parameter has been given a session. */
  noteRedirect(from: string, to: string): void {
    const url = canonicalUrl(to);
    if (url !== from && withoutPossibleSession(url).bare === from && !this.#keys.has(url)) this.#keys.set(url, from);
  }

  /** Call it with the links of one page before they are followed. Undefined when there is nothing to wait for. */
  probe<T extends Pick<Link, 'url' | 'needed'>>(
    links: readonly T[],
    isWanted: (link: T) => boolean,
    access: SessionProbe,
  ): Promise<void> | undefined {
    const candidates = new Map<string, SessionCandidate>();
    for (const link of links) {
      if (!withoutPossibleSession(link.url).pair) continue;
      const url = canonicalUrl(link.url);
      const { bare, pair } = withoutPossibleSession(url);
      if (isWanted(link)) candidates.set(url, { url, bare, pair, needed: link.needed });
    }
    if (candidates.size === 0) return undefined;
    // One page at a time, so that earlier verdicts save later probes.
    this.#lastProbe = this.#lastProbe.then(() => this.#judge([...candidates.values()], access));
    return this.#lastProbe;
  }

  async #judge(candidates: readonly SessionCandidate[], access: SessionProbe): Promise<void> {
    const uses = new Map<string, number>();
    for (const key of candidates.flatMap(({ bare, pair }) => [bare, pair])) uses.set(key, (uses.get(key) ?? 0) + 1);
    for (const candidate of candidates) {
      const { url, bare, pair, needed } = candidate;
      const path = getOrCreate(this.#paths, withoutQuery(url), (): PathEvidence => ({ same: 0, needed: 0 }));
      if (path.verdict === 'meaningful' || this.#keys.has(url)) continue;
      const name = `${originOf(url)} ${pair.replace(/=[^&]*/g, '')}`;
      const found = this.#sessionsFound.get(name) ?? 0;
      // A page is made for one session, so it puts one value on all its links.
      const hasOneValue = uses.get(bare) === 1;
      const isOnManyLinks = uses.get(pair) !== 1 && found >= PROBES.usual && path.needed === 0;
      const isLikely = path.verdict === 'session' || isOnManyLinks || (!needed && path.same >= PROBES.usual);
      // Forums disallow `/*sid=` in robots.txt, so it cannot be probed.
      const isDisallowed = uses.get(pair) !== 1 && !(await access.allows(url));
      if (access.isSaved(url)) this.#keys.set(url, url);
      else if ((hasOneValue && (isLikely || isDisallowed)) || path.same >= PROBES.whenInDoubt) path.verdict = 'session';
      else {
        const key = await this.#try(candidate, path, access);
        this.#keys.set(url, key);
        if (key === url) continue;
        path.same++;
        this.#sessionsFound.set(name, found + 1);
      }
    }
  }

  /** Returns another address with the same content, or `url` if there is none. */
  async #try({ url, bare }: SessionCandidate, path: PathEvidence, { allows, sample }: SessionProbe): Promise<string> {
    if (!(await allows(url)) || !(await allows(bare))) return url;
    const sibling = this.#firstNeeded.get(bare);
    const isSame =
      !sibling && path.needed >= PROBES.usual ? false : await haveSameContent(url, sibling ?? bare, sample);
    if (isSame) return sibling ?? bare;
    if (isSame === undefined) return url;
    if (sibling) path.verdict = 'meaningful';
    else this.#firstNeeded.set(bare, url);
    path.needed++;
    return url;
  }
}

function withoutQuery(url: string): string {
  return url.slice(0, url.indexOf('?'));
}

async function haveSameContent(
  url: string,
  other: string,
  sample: SessionProbe['sample'],
): Promise<boolean | undefined> {
  const first = await sample(url);
  if (typeof first !== 'object') return undefined;
  const second = await sample(other);
  if (typeof second !== 'object') return second && false;
  if (isSameContent(first, second)) return true;
  // A clock or a counter differs between any two fetches.
  const again = await sample(url);
  return typeof again === 'object' ? isSameContent(first, second, again) : undefined;
}
