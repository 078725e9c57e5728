import { attributeKeyword, type Tag } from '../../../shared/html/tag.ts';
import type { Link, PageLinks } from '../../../shared/links/find-links.ts';
import { scanLinkTags } from '../../../shared/links/link-tags.ts';
import { rewriteLinks } from '../../../shared/links/rewrite-links.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';
import type { UrlRecord } from '../copy/records.ts';

/**
 * From disk, a browser loads classic scripts but no modules. So one classic script carries all the modules of a copy,
 * and hands them to each page through an import map. Over HTTP it does nothing.
 */
const LOADER_URL = 'sitewake:modules';
const LOADER_FILE = { url: '/sitewake-modules.js', kind: 'script', contentType: 'text/javascript' } as const;
const MAX_LOADER_BYTES = 32 * 1024 * 1024;
export const LOADER_TAG = /<script data-sitewake-modules="" src="[^"<>]*"><\/script>/g;

/** The parser runs mutation observers before it starts a script, so the loader can still change that script. */
const LOADER = `(sources) => {
  if (location.protocol !== 'file:') return;
  const root = document.currentScript.src;
  const blobs = new Map();
  const imports = {};
  for (const [path, source] of sources) {
    const url = new URL(path, root).href;
    const blob = /\\.json$/i.test(path)
      ? new Blob([source], { type: 'application/json' })
      : new Blob(['import.meta.url=' + JSON.stringify(url) + ';', source], { type: 'text/javascript' });
    blobs.set(url, (imports[url] = imports['sitewake:' + path] = URL.createObjectURL(blob)));
  }
  const ownMaps = [];
  let isMapped = false;
  const install = () => {
    isMapped = true;
    for (const own of ownMaps) {
      try {
        for (const [name, address] of Object.entries(JSON.parse(own.text).imports ?? {})) {
          const target = new URL(address, location.href).href;
          imports[name] ??= blobs.get(target) ?? target;
          if (!name.endsWith('/')) continue;
          for (const [url, blob] of blobs) if (url.startsWith(target)) imports[name + url.slice(target.length)] ??= blob;
        }
      } catch (error) {
        console.error(error);
      }
    }
    const map = document.createElement('script');
    document.head.append(Object.assign(map, { type: 'importmap', text: JSON.stringify({ imports }) }));
    map.remove();
  };
  new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (node.localName !== 'script') continue;
      const type = node.getAttribute('type')?.trim().toLowerCase();
      if (type === 'importmap' && !isMapped) ownMaps.push(Object.assign(node, { type: 'sitewake-importmap' }));
      if (type !== 'module') continue;
      if (!isMapped) install();
      if (blobs.has(node.src)) node.src = blobs.get(node.src);
    }
  }).observe(document, { childList: true, subtree: true });
  document.addEventListener('DOMContentLoaded', () => isMapped || install());
}`;

export function usesModules({ syntax, links }: PageLinks): boolean {
  return syntax === 'html' && links.some(({ kind }) => kind === 'module');
}

/** Gives the loader's path, if the copy needs one and its modules fit. */
export async function writeLoader(
  copy: CopyFolder,
  readSaved: (entry: UrlRecord) => PageLinks | undefined,
  pathOf: (link: Link) => string | undefined,
): Promise<string | undefined> {
  const sources: [path: string, source: string][] = [];
  let size = 0;
  for (const entry of copy.records.entries.values()) {
    const module = entry.file?.kind === 'module' && entry.file.links === 'translated' && readSaved(entry);
    if (!module || !entry.path) continue;
    size += module.bytes.length;
    if (size > MAX_LOADER_BYTES) return undefined;
    const bytes = rewriteLinks(module, (link) => {
      const path = pathOf(link);
      // Other files are found through import.meta.url.
      return (
        path && (link.kind === 'module' ? `sitewake:${encodeURI(path)}` : pathToRoot(entry.path) + encodeURI(path))
      );
    });
    sources.push([encodeURI(entry.path), new TextDecoder().decode(bytes).replace(/^#!/, '//')]);
  }
  if (sources.length === 0) return undefined;
  sources.sort(([a], [b]) => (a < b ? -1 : 1));
  const script = `\ufeff// Written by Sitewake, so that this copy's modules run from disk.\n(${LOADER})(${JSON.stringify(sources)});\n`;
  return copy.saveOwn(LOADER_URL, LOADER_FILE, Buffer.from(script));
}

/** The relative path from a file up to the copy's folder, such as `../../`. */
function pathToRoot(path = ''): string {
  return '../'.repeat(path.split('/').length - 1);
}

/** The tags that start loading modules, or that map their names. A loader or a map must come before them. */
export function moduleTags(source: string): Tag[] {
  const tags: Tag[] = [];
  scanLinkTags(source, false, (tag) => {
    const isScript = tag.name === 'script' && /^(?:module|importmap)$/.test(attributeKeyword(tag, 'type'));
    if (isScript || attributeKeyword(tag, 'rel') === 'modulepreload') tags.push(tag);
  });
  return tags;
}

export function withLoader(page: Buffer, address: string): Buffer {
  const at = moduleTags(page.toString('latin1'))[0]?.start;
  if (at === undefined) return page;
  const tag = Buffer.from(`<script data-sitewake-modules="" src="${address.replaceAll('&', '&amp;')}"></script>`);
  return Buffer.concat([page.subarray(0, at), tag, page.subarray(at)]);
}
