import type { Dirent } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import mime from 'mime';
import { getOrCreate } from '../../shared/get-or-create.ts';
import { readLinks } from '../../shared/links/find-links.ts';
import { isShell } from '../../shared/map/check/anchors.ts';
import { percentDecoded } from '../../shared/net/address.ts';
import { type Fetcher, type Reply, replyWith } from '../../shared/net/fetcher.ts';
import { Trouble } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';
import { FOLDER_ORIGIN } from './folder-origin.ts';

const PAGE = /\.x?html?$/i;
/** A host shows these in place of other pages, so they are no pages of the site. */
const ERROR_PAGE = /\/(?:404|500|_not-found)(?:\/index)?\.html$/;
const INDEXES = ['index.html', 'index.htm'];

/** A built site on disk, as a static host would serve it. */
export interface FolderSite {
  readonly start: string;
  /** The address of each page, linked to or not. */
  readonly pages: readonly string[];
  contains(url: string): boolean;
  /** Answers from the folder, and passes other addresses on. */
  fetcher(others: Fetcher): Fetcher;
}

/** `base` is the address of the folder once it is published. */
export async function openFolder(root: string, base = `${FOLDER_ORIGIN}/`): Promise<FolderSite> {
  const listings = new Map<string, Promise<Map<string, Dirent>>>();
  const list = (folder: string): Promise<Map<string, Dirent>> =>
    getOrCreate(listings, folder, async () => {
      const entries = await readdir(folder, { withFileTypes: true }).catch((cause) => {
        throw new Trouble('unreadable', `Cannot read ${explain(cause, folder)}`, { cause });
      });
      return new Map(entries.map((entry) => [entry.name.normalize(), entry]));
    });

  /** Each name is looked up in its folder's listing. So letter case counts, as on a server, and `..` finds nothing. */
  async function find(names: readonly string[]): Promise<{ path: string; isFolder: boolean } | undefined> {
    let found = { path: root, isFolder: true };
    for (const name of names) {
      const entry = found.isFolder && (await list(found.path)).get(name.normalize());
      if (!entry) return undefined;
      const path = join(found.path, entry.name);
      const kind = entry.isSymbolicLink() ? await stat(path).catch(() => undefined) : entry;
      if (!kind?.isDirectory() && !kind?.isFile()) return undefined;
      found = { path, isFolder: kind.isDirectory() };
    }
    return found;
  }

  async function answer(url: string): Promise<Reply> {
    const empty = replyWith(url, new Uint8Array());
    const [address = ''] = url.split(/[?#]/);
    const names = address
      .slice(base.length)
      .split('/')
      .filter(Boolean)
      .map((name) => percentDecoded(name));
    const hasSlash = address.endsWith('/');
    const indexes = INDEXES.map((index) => [...names, index]);
    // Most static hosts serve `about.html` for `/about`.
    const candidates = hasSlash ? indexes : [names, [...names.slice(0, -1), `${names.at(-1)}.html`]];
    for (const candidate of candidates) {
      const file = await find(candidate);
      if (file && !file.isFolder) return fileReply(url, file.path);
    }
    if (appShell && !names.at(-1)?.includes('.')) return fileReply(url, appShell);
    if (hasSlash || !(await find(names))?.isFolder) return { ...empty, status: 404 };
    return { ...empty, status: 301, header: (name) => (name === 'location' ? `${address}/` : undefined) };
  }

  async function pagesIn(folder: string, address: string): Promise<string[]> {
    let pages: string[] = [];
    for (const [name, entry] of await list(folder)) {
      if (name.startsWith('.') || name === 'node_modules') continue;
      const url = new URL(`./${name.replace(/[%?#\\]/g, encodeURIComponent)}`, address).href;
      if (entry.isDirectory()) pages = pages.concat(await pagesIn(join(folder, entry.name), `${url}/`));
      else if (PAGE.test(name) && !ERROR_PAGE.test(url)) pages.push(name === INDEXES[0] ? address : url);
    }
    return pages;
  }

  const pages = (await pagesIn(root, base)).sort();
  const [start] = pages;
  if (!start) throw new Trouble('no-file', `${root} holds no HTML file. Give the folder that the site was built into.`);
  // An app that is one empty page draws all its routes, and its host has to serve that page for each.
  const index = pages.length === 1 ? await find(['index.html']) : undefined;
  const shell = index && readLinks({ url: start, contentType: 'text/html', bytes: await readFile(index.path) });
  const appShell = shell && isShell(shell) ? index.path : undefined;
  const { origin } = new URL(base);
  const sitemaps = [...(await list(root)).keys()].filter((name) => /^sitemap[\w-]*\.xml(?:\.gz)?$/.test(name));
  const contains = (url: string): boolean => `${url}/`.startsWith(base);
  return {
    start,
    pages,
    contains,
    fetcher: (others) => async (request) => {
      const { url } = request;
      // A preview build often shuts all robots out, and is to be checked all the same. A link to the file has headers.
      if (url === `${origin}/robots.txt` && !request.headers) {
        return replyWith(url, new TextEncoder().encode(sitemaps.map((name) => `Sitemap: ${base}${name}\n`).join('')));
      }
      return contains(url) ? answer(url) : others(request);
    },
  };
}

/** The file is read only if its content is wanted. */
function fileReply(url: string, path: string): Reply {
  async function* body(): AsyncIterable<Uint8Array> {
    yield await readFile(path).catch((cause) => {
      throw new Trouble('unreadable', `Cannot read ${explain(cause, path)}`, { cause });
    });
  }
  return { ...replyWith(url, new Uint8Array(), mime.getType(path) ?? 'application/octet-stream'), body: body() };
}
