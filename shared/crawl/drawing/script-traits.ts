import { latin1toString } from '@exodus/bytes/single-byte.js';
import { getOrCreate } from '../../get-or-create.ts';
import { type Link, type PageLinks, readLinks } from '../../links/find-links.ts';
import { isAnalytics } from '../../render/signs.ts';
import { partLink } from '../parts.ts';
import { refererHeader } from '../referer.ts';
import type { Visit } from '../visit.ts';
import type { PageRequests } from './page-requests.ts';

/** What a script's source shows that it can do. Only drawing tells whether it does. */
const TRAITS = {
  routes: (source: string) => source.includes('pushState') && source.includes('popstate'),
  /** It takes over a page that the server drew. */
  hydrates: (source: string) => /[hH]ydrat/.test(source),
  /** It loads code from an address that no scan can find. */
  loadsCode: (source: string) =>
    /\bimport\(\s*(?:\/\*.{0,40}?\*\/\s*)?(?:[\w$]|`[^`]{0,200}\$\{)|new Worker\(|webpackChunk/.test(source),
  /** A library such as jQuery can fetch whether the page does or not, so the older ways count only in a small script. */
  fetches: (source: string) =>
    /\bfetch\(/.test(source) ||
    (source.length < SMALL_SCRIPT_BYTES &&
      /XMLHttpRequest|\$\.(?:ajax|get|getJSON)\(|\baxios\b|\)\.load\(["']/.test(source)),
} as const;
export type ScriptTrait = keyof typeof TRAITS;

const SMALL_SCRIPT_BYTES = 30_000;
const MAX_SCRIPTS_OF_PAGE = 60;

interface Script {
  readonly traits: readonly ScriptTrait[];
  readonly imports: readonly Link[];
}

export interface PageScripts {
  readonly traits: ReadonlySet<ScriptTrait>;
  /** The scripts that tell one kind of page from another. A module without traits is often one page's text. */
  readonly telling: readonly string[];
}

const NO_SCRIPT: Script = { traits: [], imports: [] };

function traitsOf(source: string): ScriptTrait[] {
  return (Object.keys(TRAITS) as ScriptTrait[]).filter((trait) => TRAITS[trait](source));
}

export const isScriptLink = ({ kind }: Pick<Link, 'kind'>): boolean => kind === 'script' || kind === 'module';

/** Reads the scripts of a crawl's pages, each once. The crawl then saves them without a second request. */
export class ScriptReader {
  readonly #scripts = new Map<string, Promise<Script>>();

  constructor(private readonly requests: PageRequests) {}

  async read(visit: Visit, page: PageLinks): Promise<PageScripts> {
    const inline = inlineTraits(page);
    const traits = new Set(inline);
    const telling: string[] = [...traits];
    const seen = new Set<string>();
    const isNew = (link: Link): boolean =>
      isScriptLink(link) && seen.size < MAX_SCRIPTS_OF_PAGE && !seen.has(link.url) && Boolean(seen.add(link.url));
    for (let links = page.links.filter(isNew); links.length > 0; ) {
      const scripts = await Promise.all(
        links.map((link) => getOrCreate(this.#scripts, link.url, () => this.#load(link, visit))),
      );
      for (const [at, { url, kind }] of links.entries()) {
        const own = scripts[at]?.traits ?? [];
        for (const trait of own) traits.add(trait);
        if (kind === 'script' || own.length > 0) telling.push(url.replace(/\?.*/s, ''));
      }
      links = scripts.flatMap(({ imports }) => imports).filter(isNew);
    }
    return { traits, telling: telling.sort() };
  }

  async #load({ url, kind }: Link, page: Visit): Promise<Script> {
    const request = {
      url,
      kind: 'script',
      headers: refererHeader(url, page.url),
    } as const;
    if (isAnalytics(url) || (await this.requests.reasonToRefuse(request, page))) return NO_SCRIPT;
    const reply = await this.requests.fetch(request).catch(() => undefined);
    if (reply?.status !== 200) return NO_SCRIPT;
    const { bytes } = reply;
    const imports = kind === 'module' ? readLinks({ bytes, contentType: '', url }, kind).links : [];
    // The links are copied, since their references would keep the whole source in memory.
    return {
      traits: traitsOf(latin1toString(bytes)),
      imports: imports.map(({ url, kind }) => partLink({ url, kind })),
    };
  }
}

function inlineTraits({ scripts }: PageLinks): ScriptTrait[] {
  return scripts.flatMap((code) => (code && !(code.length < 1000 && isAnalytics(code)) ? traitsOf(code) : []));
}
