import { latin1fromString, latin1toString } from '@exodus/bytes/single-byte.js';
import mime from 'mime/lite';
import { declaredEncoding } from '../../shared/html/decode.ts';
import { mediaTypeOf } from '../../shared/html/snapshot.ts';
import { splice } from '../../shared/html/splice.ts';
import { attributeKeyword } from '../../shared/html/tag.ts';
import { toUtf8WithBom } from '../../shared/links/byte-view.ts';
import type { Link, PageLinks } from '../../shared/links/find-links.ts';
import { formatBytes } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import { tryOrUndefined } from '../../shared/try-or-undefined.ts';
import { isUse } from '../mirror/translate/embedding.ts';
import { moduleTags } from '../mirror/translate/module-loader.ts';
import { type FetchedParts, GRAB_LIMITS, type PageResource, partsFrom } from './fetch-parts.ts';
import { localPage } from './local-page.ts';

const TYPES: Readonly<Record<string, string>> = { css: 'text/css', module: 'text/javascript', html: 'text/html' };

/** The page with all that it needs inside it, as data URLs. */
export function singleFile(main: PageResource, fetched: FetchedParts): Uint8Array {
  const dataUrls = new Map<PageResource, string>();
  const enclosing = new Set<PageResource>();
  let size = 0;

  function dataUrl(part: PageResource): string {
    // This ends a cycle, such as two style sheets that import each other.
    if (enclosing.has(part)) return 'data:,';
    const url = dataUrls.get(part) ?? `data:${typeOf(part)};base64,${Buffer.from(contentOf(part)).toString('base64')}`;
    dataUrls.set(part, url);
    return url;
  }

  function inline(target: PageResource): string {
    const url = dataUrl(target);
    size += url.length;
    if (size <= GRAB_LIMITS.singleFileBytes) return url;
    const limit = formatBytes(GRAB_LIMITS.singleFileBytes);
    throw new Trouble('too-large', `As one file, ${main.url} would be larger than ${limit}. Leave out --single-file.`);
  }

  function contentOf(part: PageResource): Uint8Array {
    const { page, content } = part;
    if (!page) return content as Uint8Array;
    enclosing.add(part);
    let bytes = localPage(part, page, fetched, (target, link) => {
      if (!link.needed) return target === part ? '' : undefined;
      // `<use>` cannot reach a data URL. Its drawing moves into the page instead.
      return isImport(page, link) || isUse(page, link) ? target.url : inline(target);
    });
    if (page.syntax === 'html') {
      const imports = importedModules(part, fetched).map((module) => [module.url, inline(module)]);
      if (imports.length > 0) bytes = withImportMap(bytes, Object.fromEntries(imports));
      // A browser looks for the charset only near the start, from where a data URL may have pushed it.
      if (page.encoding && !declaredEncoding(bytes, '')) bytes = toUtf8WithBom(bytes, page.encoding);
    }
    enclosing.delete(part);
    return bytes;
  }

  return contentOf(shownPage(main, fetched));
}

/** A page that refreshes at once stands for its target: a browser would refuse to go on to a data URL. */
function shownPage(main: PageResource, { partAt }: FetchedParts): PageResource {
  const chain = new Set([main]);
  for (const { page } of chain) {
    const refresh = page?.links.find(({ kind, needed }) => kind === 'page' && needed);
    const target = refresh && !page?.source.includes('<noscript') && partAt(refresh.url);
    if (target && target.page?.syntax === 'html') chain.add(target);
  }
  return [...chain].at(-1) ?? main;
}

function typeOf({ page, contentType, url }: PageResource): string {
  const stated = /^[\w.+-]+\/[\w.+-]+$/.exec(mediaTypeOf(contentType))?.[0];
  if (stated?.endsWith('json')) return stated;
  return TYPES[page?.syntax ?? ''] ?? stated ?? mime.getType(new URL(url).pathname) ?? 'application/octet-stream';
}

/** Modules may import each other in a cycle, so they keep their addresses, and an import map leads to their content. */
function isImport({ syntax }: PageLinks, { kind }: Link): boolean {
  return syntax === 'module' && kind === 'module';
}

function importedModules(top: PageResource, fetched: FetchedParts): PageResource[] {
  const imported = [...partsFrom(top, fetched)].flatMap(
    ({ page }) => page?.links.flatMap((link) => (isImport(page, link) && fetched.partAt(link.url)) || []) ?? [],
  );
  return [...new Set(imported)];
}

/** Firefox heeds only one map, so ours joins the page's own. */
function withImportMap(bytes: Uint8Array, imports: Record<string, string>): Uint8Array {
  const source = latin1toString(bytes);
  const loaders = moduleTags(source);
  const own = loaders.find((tag) => attributeKeyword(tag, 'type') === 'importmap');
  // A browser makes nothing of a map that is not JSON either.
  const map: { imports?: object } = Object(tryOrUndefined(() => JSON.parse(own?.content ?? '')));
  const json = JSON.stringify({ ...map, imports: { ...map.imports, ...imports } }).replace(
    /<|[^\0-\xff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const start = own?.end ?? loaders[0]?.start ?? source.length;
  const text = own ? json : `<script type="importmap">${json}</script>`;
  return latin1fromString(splice(source, [{ start, end: start + (own?.content?.length ?? 0), text }]));
}
