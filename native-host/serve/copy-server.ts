import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readdir, realpath, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join, relative, sep } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import mime from 'mime';
import send from 'send';
import { indexAliasOf } from '../../shared/crawl/filters/canonical-url.ts';
import { escapeHtml } from '../../shared/text/escape.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { isInside } from '../files/paths.ts';
import { explain } from '../files/system-error.ts';

import { isReportPage } from '../mirror/changes/reports.ts';
import { STATE_FOLDER, type UrlRecord } from '../mirror/copy/records.ts';
import { sourceFileOf } from '../mirror/copy/sources.ts';

import { CopySearch } from '../search/copy-search.ts';
import { isShownInTab, SEARCH_PATH, sendSearchPage, sendWithSearchButton } from './search-page.ts';
import { SiteAddresses } from './site-addresses.ts';

const TOKEN = 'sitewake-token';

interface CopyServer {
  /** The address of a file of the copy, with the token that lets a browser in. */
  urlOf(path: string): string;
  close(): void;
}

/** Shows a copy to the one browser that is given the token. Port 0 takes any free one. */
export async function serveCopy(folder: string, wantedPort: number): Promise<CopyServer> {
  const root = await realpath(folder).catch((cause) => {
    throw new Trouble('no-folder', `Cannot serve ${explain(cause, folder)}`, { cause });
  });
  if (!(await stat(root)).isDirectory()) throw new Trouble('no-folder', `${folder} is a file. Give the copy's folder.`);
  const addresses = await SiteAddresses.load(root);
  const search = new CopySearch(root);
  const token = randomBytes(16).toString('hex');
  const server = createServer((request, response) => {
    answer(request, response).catch((error) => refuse(response, 500, explain(error)));
  });
  await once(server.listen(wantedPort, '127.0.0.1'), 'listening').catch((cause) => {
    const why = codeOf(cause) === 'EADDRINUSE' ? 'another program uses it.' : explain(cause);
    throw new Trouble('no-port', `Cannot use port ${wantedPort}: ${why} Choose another, or leave --port out.`, {
      cause,
    });
  });
  const { port } = server.address() as AddressInfo;
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  // Cookies do not heed ports, so two copies shown at once need two names.
  const cookie = `sitewake-${port}`;
  const isToken = (text: string | null | undefined): boolean =>
    Buffer.byteLength(text ?? '') === token.length && timingSafeEqual(Buffer.from(text ?? ''), Buffer.from(token));

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Pages on other ports count as the same site, and would be sent the cookie.
    response.setHeader('cross-origin-resource-policy', 'same-origin').setHeader('x-frame-options', 'sameorigin');
    response.setHeader('referrer-policy', 'same-origin');
    // Any other host name means DNS rebinding: a site has pointed its own name at this machine.
    const url = hosts.includes(request.headers.host ?? '') && URL.parse(`http://${request.headers.host}${request.url}`);
    if (!url) return refuse(response, 403, `This copy is shown only at http://${hosts[0]}/.`);
    if (isToken(url.searchParams.get(TOKEN))) {
      url.searchParams.delete(TOKEN);
      response.setHeader('set-cookie', `${cookie}=${token}; Path=/; HttpOnly; SameSite=Strict`);
      // A browser holds a strict cookie back all through a redirect that began elsewhere, as in a Firefox extension.
      const leadOn = request.headers['sec-fetch-site'] === 'cross-site' ? refresh : redirect;
      return leadOn(response, url.pathname + url.search);
    }
    if (!isToken(new RegExp(`(?:^|; *)${cookie}=(\\w+)`).exec(request.headers.cookie ?? '')?.[1])) {
      return refuse(response, 403, 'Open this copy from Jobs, or at the whole address that "sitewake serve" printed.');
    }
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return refuse(response.setHeader('allow', 'GET, HEAD'), 405, 'A copy can only be read.');
    }

    if (url.pathname === SEARCH_PATH) return sendSearchPage(response, url, search);
    const path = percentDecode(url.pathname);
    const file = path.endsWith('/') ? `${path}index.html` : path;
    const found = await kindOf(root, file);
    const entry = addresses.find(url.pathname + url.search);
    const saved = entry?.path;
    const appPage = entry ?? addresses.appPageIn(file.slice(1));
    if (appPage && addresses.isAppPage(appPage)) {
      // A router reads the address, so the page is shown at the one that it has on the site.
      const own = addresses.pathFor(appPage.url);
      const ownPath = own.replace(/[?#].*/s, '');
      const isThere = entry && [ownPath, indexAliasOf(ownPath)].some((each) => percentDecode(each) === path);
      return isThere ? sendSource(response, appPage) : redirect(response, own);
    }
    const isForRouter =
      !entry && found !== 'file' && request.headers['sec-fetch-dest'] === 'document' && !/\.\w+$/.test(path);
    if (isForRouter && addresses.shell) return sendSource(response, addresses.shell);
    // A file of that very name wins, unless the query picks a page that was saved under another.
    const isElsewhere =
      saved && `/${saved}` !== file && (found !== 'file' || saved !== addresses.find(url.pathname)?.path);
    if (isElsewhere) return redirect(response, escapePath(`/${saved}`) + url.search);
    if (!found && path.endsWith('/') && (await kindOf(root, path))) return sendListing(response, join(root, path));
    if (found === 'folder') return redirect(response, `${url.pathname}/${url.search}`);
    if (!found) return refuse(response, 404, `The copy does not have ${url.pathname}.`);
    // A saved file declares its own charset, which a header would overrule.
    const type = mime.getType(file) ?? 'application/octet-stream';
    response.setHeader('content-type', type);
    if (isShownInTab(request, type) && !isReportPage(file.slice(1)))
      return sendWithSearchButton(response, join(root, file));
    send(request, escapePath(file), { root, dotfiles: 'allow', index: false }).pipe(response);
  }

  async function sendSource(response: ServerResponse, page: UrlRecord): Promise<void> {
    const { sendAppPage } = await import('./app-page.ts');
    return sendAppPage(response, sourceFileOf(root, page.file) ?? '', page, addresses);
  }

  return {
    urlOf: (path) => `http://${hosts[0]}/${path === 'index.html' ? '' : escapePath(path)}?${TOKEN}=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Undefined for the mirror's own records and for anything outside the copy, also by way of a symbolic link. */
async function kindOf(root: string, path: string): Promise<'file' | 'folder' | undefined> {
  const real = await realpath(join(root, path)).catch(() => undefined);
  if (!real || !isInside(real, root)) return undefined;
  const parts = relative(root, real).toLowerCase().split(sep);
  if (parts.includes(STATE_FOLDER) && !isReportPage(parts.join('/'))) return undefined;
  const found = await stat(real);
  return found.isDirectory() ? 'folder' : found.isFile() ? 'file' : undefined;
}

/** For a folder without an index.html, such as one that holds grabbed pages. */
async function sendListing(response: ServerResponse, folder: string): Promise<void> {
  const names = (await readdir(folder)).filter((name) => !name.startsWith('.')).sort();
  const items = names.map((name) => `<li><a href="./${encodeURIComponent(name)}">${escapeHtml(name)}</a>`);
  const head = `<!doctype html><meta name="color-scheme" content="light dark"><title>${escapeHtml(basename(folder))}</title>`;
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(`${head}<ul>${items.join('\n')}</ul>`);
}

function escapePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

/** Two slashes would start another host's name. */
function onThisHost(location: string): string {
  return location.replace(/^\/+/, '/');
}

function redirect(response: ServerResponse, location: string): void {
  response.writeHead(302, { location: onThisHost(location) }).end();
}

/** Unlike a redirect, this starts a new visit, which comes from the copy itself. */
function refresh(response: ServerResponse, location: string): void {
  const headers = { 'content-type': 'text/html; charset=utf-8', refresh: `0; url=${onThisHost(location)}` };
  response.writeHead(200, headers).end('<!doctype html><meta name="color-scheme" content="light dark">');
}

function refuse(response: ServerResponse, status: number, why: string): void {
  const headers = { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' };
  response.writeHead(status, headers).end(`${why}\n`);
}
