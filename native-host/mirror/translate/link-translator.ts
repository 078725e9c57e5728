import { unescape as percentDecode } from 'node:querystring';
import { setImmediate } from 'node:timers/promises';
import { withRoutesAsPages } from '../../../shared/crawl/drawing/hash-routes.ts';
import { afterRedirects, type BareLink, type Visit } from '../../../shared/crawl/visit.ts';
import { isHtmlType, mediaTypeOf } from '../../../shared/html/snapshot.ts';
import { type Link, type PageLinks, readLinks } from '../../../shared/links/find-links.ts';
import { rewriteLinks } from '../../../shared/links/rewrite-links.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';
import type { IndexedLink } from '../copy/link-index.ts';
import type { SavedFile, UrlRecord } from '../copy/records.ts';
import { embed, needsEmbedding, type ReadLinkedFile, withoutEmbedded } from './embedding.ts';
import { usesModules, withLoader, writeLoader } from './module-loader.ts';

/** Stands for the copy's folder while a saved page is read back. */
export const COPY_ROOT = 'http://copy.invalid/';

/** A page of this size stays in memory while there is room. The first pages of a crawl guess the most. */
const KEPT_BYTES = { page: 256 * 1024, all: 8 * 1024 * 1024 } as const;

/** The path that pages were given for an address, or undefined for the live site. */
interface PathGuess {
  readonly path: string | undefined;
  readonly pages: UrlRecord[];
}

/** A document with local links, and where those lead. */
export interface Translation {
  readonly bytes: Uint8Array;
  readonly links: readonly IndexedLink[];
  readonly original: PageLinks;
}

/**
 * Makes links local. A page is written at once, with the names that its targets are expected to get, so that nothing
 * waits in memory and nothing is written twice. The few pages whose guesses fail are put right at the end.
 */
export class LinkTranslator {
  readonly #guesses = new Map<string, PathGuess>();
  /** Linked files that are saved already. They seldom move, so the pages that link to them are not tracked. */
  readonly #savedTargets = new Map<string, string>();
  readonly #toCorrect = new Set<UrlRecord>();
  /** Pages whose every link is either right or among the guesses. */
  readonly #checked = new Set<UrlRecord>();
  /** Documents that hold other files or load modules. Those may change, so these are read on every run. */
  readonly #embedding = new Set<UrlRecord>();
  /** Large pages as they were served. Reading one back would take longer than correcting it. */
  readonly #kept = new Map<SavedFile, PageLinks>();
  #keptBytes = 0;

  constructor(
    private readonly copy: CopyFolder,
    private readonly find: (url: string) => Visit | undefined,
  ) {}

  translate(entry: UrlRecord, path: string, page: PageLinks): Translation {
    this.#markChecked(entry, page);
    return translateLinks(path, this.#basePath(path, page), page, (link) => {
      const visit = this.find(link.url);
      const url = visit?.url ?? link.url;
      const target = this.copy.records.resolve(url)?.path ?? this.#reserve(afterRedirects(visit));
      this.#trackLink(entry, url, target);
      return target;
    });
  }

  /** A saved document, with its links as the site's addresses again. */
  readSaved(entry: UrlRecord): PageLinks | undefined {
    const { url, path, file } = entry;
    if (!path || !file?.links) return undefined;
    const bytes = withoutEmbedded(this.copy.read(path));
    if (file.links === 'served') return readLinks({ bytes, contentType: file.type, url }, file.kind);
    const page = readLinks({ bytes, contentType: mediaTypeOf(file.type), url: COPY_ROOT + encodeURI(path) }, file.kind);
    this.#markChecked(entry, page);
    const originals = new Map<string, string | undefined>();
    const links: Link[] = [];
    const indexed: IndexedLink[] = [];
    for (const link of page.links) {
      if (!isTranslatable(link)) continue;
      const { fragment, kind, needed, reference } = link;
      const target = pathIn(link.url) ?? link.url;
      indexed.push({ target, kind, needed });
      if (!originals.has(link.url)) originals.set(link.url, this.#originalOf(entry, target));
      // A link that the user added by hand stays as it is.
      const original = originals.get(link.url);
      if (!original) continue;
      links.push(original === link.url ? link : { url: original, fragment, kind, needed, reference });
    }
    this.#indexLinks(entry, indexed);
    Object.assign(page, { links });
    return file.drawing?.holds === 'drawn' ? withRoutesAsPages(page, url) : page;
  }

  /** The links that `readSaved` would find, if they are known without reading the file. */
  indexedLinks(entry: UrlRecord): BareLink[] | undefined {
    const indexed = this.#isIndexable(entry) ? this.copy.linkIndex.get(entry) : undefined;
    if (!indexed) return undefined;
    this.#checked.add(entry);
    const links: BareLink[] = [];
    for (const { target, kind, needed } of indexed) {
      const url = this.#originalOf(entry, target);
      if (url) links.push({ url, kind, needed });
    }
    return links;
  }

  /** Call it once the entry's file holds this translation. */
  noteSaved(entry: UrlRecord, { links, original }: Translation): void {
    this.#indexLinks(entry, links);
    const { length } = original.bytes;
    if (!entry.file || length < KEPT_BYTES.page || this.#keptBytes + length > KEPT_BYTES.all) return;
    this.#keptBytes += length;
    this.#kept.set(entry.file, original);
  }

  /** The address has its file, so the pages that guessed it right can be forgotten. */
  confirm({ url, path }: UrlRecord): void {
    if (this.#guesses.get(url)?.path === path) this.#guesses.delete(url);
  }

  /** Rewrites the pages whose links are wrong. With `all`, pages that this crawl did not reach are checked too. */
  async correct(all: boolean): Promise<void> {
    const { records } = this.copy;
    for (const [url, { path, pages }] of this.#guesses) {
      if (records.resolve(url)?.path !== path) for (const page of pages) this.#toCorrect.add(page);
    }
    for (const [url, path] of this.#savedTargets) {
      if (records.resolve(url)?.path === path) continue;
      for (const page of this.#checked) this.#toCorrect.add(page);
      break;
    }
    const pathOf = ({ url }: Link): string | undefined => records.resolve(this.find(url)?.url ?? url)?.path;
    // The modules of pages that were saved without their scripts never run from disk.
    const hasScriptedPages = [...records.entries.values()].some(
      ({ file }) => file?.links && isHtmlType(file.type) && (file.drawing?.holds ?? 'served') === 'served',
    );
    const loader = hasScriptedPages
      ? await writeLoader(this.copy, (entry) => this.readSaved(entry), pathOf)
      : undefined;
    this.#guesses.clear();
    for (const entry of records.entries.values()) {
      if (entry.file?.links !== 'translated' || !(this.#toCorrect.has(entry) || (all && !this.#checked.has(entry))))
        continue;
      const kept = this.#kept.get(entry.file);
      const [page, path] = [kept ?? this.readSaved(entry), entry.path];
      if (!page || !path) continue;
      const base = this.#basePath(path, page);
      const { bytes, links } = translateLinks(path, base, page, pathOf);
      let embedded =
        needsEmbedding(page) && embed(bytes, page.syntax === 'html', (address) => this.#fileAt(base, address));
      if (usesModules(page)) {
        embedded ||= Buffer.from(bytes);
        if (loader) embedded = withLoader(embedded, addressBetween(base, loader));
      }
      if (embedded ? !embedded.equals(this.copy.read(path)) : kept || bytes !== page.bytes)
        this.copy.rewrite(entry, embedded || bytes);
      this.#indexLinks(entry, links);
      this.#guesses.clear();
      await setImmediate();
    }
  }

  /** What a page's links are relative to: the copy's folder for its `<base>`, where scripts look for files, or itself. */
  #basePath(path: string, { base, links, scripts, source }: PageLinks): string {
    if (!base || scripts.length === 0 || source.slice(base.start, base.end) === 'href=""') return path;
    // A browser has begun to load what comes before `<base>`.
    if (links.some(({ needed, reference }) => needed && reference.start < base.start)) return path;
    // The module loader reads an import map's addresses as relative to the page.
    if (source.includes('importmap')) return path;
    return pathIn(base.url) ?? this.copy.folderFor(base.url);
  }

  #markChecked(entry: UrlRecord, page: PageLinks): void {
    this.#checked.add(entry);
    // What it embeds may not be here yet, or may change.
    if (!needsEmbedding(page) && !usesModules(page)) return;
    this.#toCorrect.add(entry);
    this.#embedding.add(entry);
  }

  #indexLinks(entry: UrlRecord, links: readonly IndexedLink[]): void {
    if (this.#isIndexable(entry) && !this.#embedding.has(entry)) this.copy.linkIndex.set(entry, links);
  }

  /** The links of a drawn page depend on its routes too. */
  #isIndexable(entry: UrlRecord): boolean {
    const { links, drawing } = entry.file ?? {};
    return links === 'translated' && drawing?.holds !== 'drawn' && !this.copy.damaged.has(entry);
  }

  /** The site's address for a saved page's link, which is then tracked. `target` is a path or a live address. */
  #originalOf(page: UrlRecord, target: string): string | undefined {
    const path = isWebUrl(target) ? undefined : target;
    const original = path === undefined ? target : this.copy.names.ownerOf(path)?.url;
    if (original) this.#trackLink(page, this.find(original)?.url ?? original, path);
    return original;
  }

  #fileAt(from: string, address: string): ReturnType<ReadLinkedFile> {
    const target = pathIn(URL.parse(address, COPY_ROOT + encodeURI(from))?.href ?? '');
    const { path, file } = (target && this.copy.names.ownerOf(target)) || {};
    return path && file ? { bytes: this.copy.read(path), type: mediaTypeOf(file.type) } : undefined;
  }

  #reserve(visit: Visit | undefined): string | undefined {
    if (visit?.state !== 'queued' && visit?.state !== 'active') return undefined;
    const entry = this.copy.records.entryFor(visit.url);
    if (!entry.path) {
      const facts = { url: visit.url, kind: visit.kind, contentType: '' };
      this.copy.records.update(entry, 'path', this.copy.pathFor(entry, facts));
    }
    return entry.path;
  }

  #trackLink(page: UrlRecord, url: string, path: string | undefined): void {
    if (path && this.copy.records.resolve(url)?.path === path) return void this.#savedTargets.set(url, path);
    const guess = this.#guesses.get(url);
    if (guess && guess.path === path) return void guess.pages.push(page);
    // The newer guess is better informed, so the pages with the older one need correcting.
    for (const earlier of guess?.pages ?? []) this.#toCorrect.add(earlier);
    this.#guesses.set(url, { path, pages: [page] });
  }
}

export function pathIn(url: string): string | undefined {
  return url.startsWith(COPY_ROOT) ? percentDecode(url.slice(COPY_ROOT.length)) : undefined;
}

/** A form that posts, or a page's canonical address, means the live site even when that page is saved. */
function isTranslatable({ kind }: Link): boolean {
  return kind !== 'other' && kind !== 'mail';
}

function translateLinks(
  path: string,
  base: string,
  page: PageLinks,
  targetOf: (link: Link) => string | undefined,
): Translation {
  const known = new Map<string, { readonly target?: string; readonly address?: string }>();
  const links: IndexedLink[] = [];
  const addressOf = (link: Link): string | undefined => {
    if (!isTranslatable(link)) return undefined;
    const { url, kind, needed } = link;
    let local = known.get(url);
    if (!local) {
      const target = targetOf(link);
      local = { target, address: target && addressBetween(base, target) };
      known.set(url, local);
    }
    links.push({ target: local.target ?? url, kind, needed });
    return local.address;
  };
  const bytes = rewriteLinks(page, addressOf, base === path ? '' : addressBetween(path, base) || './');
  return { bytes, links, original: page };
}

export function addressBetween(from: string, to: string): string {
  let shared = 0;
  for (let at = 0; at < from.length && from[at] === to[at]; at++) if (from[at] === '/') shared = at + 1;
  let up = '';
  for (let at = shared; at < from.length; at++) if (from[at] === '/') up += '../';
  return up + encodeURI(to.slice(shared));
}
