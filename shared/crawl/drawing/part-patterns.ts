import { getOrCreate } from '../../get-or-create.ts';
import { originOf } from '../scope.ts';

/**
 * A router fetches a file for each page that it goes to. The file's address is made from the page's path, as
 * `/data/guide/setup.json` is from `/guide/setup`, or from the name of the page's script, as `setup.3f.js` is from
 * `setup.3f.lean.js`. Once that is known, the files can be fetched without drawing their pages.
 */
export interface PartPattern {
  /** The suffix of the scripts that it starts from. Without one it starts from pages. */
  readonly scriptSuffix?: string;
  readonly prefix: string;
  readonly suffix: string;
}

/** A page's path without what a server may add or leave out. The top page has none. */
export function stemOfPage(url: string): string {
  return new URL(url).pathname.replace(/(?:\/index)?\.html?$|\/$/, '');
}

/** Splits `…/setup.3f.lean.js` before its last two suffixes. */
function splitScript(url: string): [stem: string, suffix: string] | undefined {
  const [, stem, suffix] = /^([^?]*[^/])(\.\w+\.\w+)$/.exec(url) ?? [];
  return stem && suffix ? [stem, suffix] : undefined;
}

export class PartPatterns {
  readonly #pageStems = new Set<string>();
  readonly #scriptSuffixes = new Map<string, string>();
  /** For each pattern, the addresses that pages asked for and that fit it. */
  readonly #examples = new Map<string, { pattern: PartPattern; urls: Set<string> }>();
  /** Requested addresses that fit no pattern yet. Their page may not have been fetched. */
  readonly #unexplained = new Set<string>();
  /** Grows with all that is added, so that nothing is worked out twice. */
  #added = 0;
  #learntAt = 0;

  addPage(url: string, scripts: readonly string[]): void {
    this.#added++;
    this.#pageStems.add(stemOfPage(url));
    for (const script of scripts) {
      const split = splitScript(script);
      if (split) this.#scriptSuffixes.set(...split);
    }
  }

  addRequest(url: string): void {
    this.#added++;
    this.#unexplained.add(url);
  }

  /** Whether the address follows a pattern that another one follows too. */
  predicts(url: string): boolean {
    const pattern = this.#patternOf(url);
    return pattern !== undefined && (this.#learn().get(JSON.stringify(pattern))?.urls.size ?? 0) > 1;
  }

  /** The patterns that are worth a try, each with an address that follows it. A lone one may end in its own hash. */
  all(): { readonly key: string; readonly pattern: PartPattern; readonly example: string }[] {
    return [...this.#learn()]
      .filter(([, { pattern, urls }]) => urls.size > 1 || /^[a-z/._-]*(?:\?|$)/.test(pattern.suffix))
      .map(([key, { pattern, urls }]) => ({ key, pattern, example: [...urls][0] ?? '' }));
  }

  #learn(): ReadonlyMap<string, { pattern: PartPattern; urls: Set<string> }> {
    if (this.#added === this.#learntAt) return this.#examples;
    for (const url of this.#unexplained) {
      const pattern = this.#patternOf(url);
      if (!pattern) continue;
      getOrCreate(this.#examples, JSON.stringify(pattern), () => ({ pattern, urls: new Set<string>() })).urls.add(url);
      this.#unexplained.delete(url);
    }
    this.#learntAt = this.#added;
    return this.#examples;
  }

  #patternOf(url: string): PartPattern | undefined {
    const [, stem = '', suffix = ''] = /^([^?]*)(\.\w+)$/.exec(url) ?? [];
    const scriptSuffix = this.#scriptSuffixes.get(stem);
    if (scriptSuffix) return { scriptSuffix, prefix: '', suffix };
    // The longest stretch of the path that is a page's.
    const path = url.slice(originOf(url).length).replace(/\?.*/s, '');
    const cuts = [...path.matchAll(/[/.]|$/g)].map(({ index }) => index);
    let best = { start: 0, end: 0 };
    for (const start of cuts) {
      for (const end of cuts)
        if (end - start > best.end - best.start && this.#pageStems.has(path.slice(start, end))) best = { start, end };
    }
    const at = originOf(url).length;
    return best.end > 0 ? { prefix: url.slice(0, at + best.start), suffix: url.slice(at + best.end) } : undefined;
  }
}

/** The addresses at which a pattern would put the files of a page. */
export function applyPattern(
  { scriptSuffix, prefix, suffix }: PartPattern,
  page: string,
  scripts: readonly string[],
): string[] {
  if (scriptSuffix)
    return scripts.flatMap((url) => (url.endsWith(scriptSuffix) ? url.slice(0, -scriptSuffix.length) + suffix : []));
  const stem = stemOfPage(page);
  if (stem) return [prefix + stem + suffix];
  return [`${prefix}/index${suffix}`, ...(suffix.startsWith('/') ? [prefix + suffix] : [])];
}
