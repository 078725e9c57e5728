import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { describeResults, MAX_RESULTS, RESULTS_SHOWN, type SearchResults } from '../../shared/search/search.ts';
import { escapeHtml } from '../../shared/text/escape.ts';
import { ownPage } from '../mirror/copy/own-page.ts';
import { STATE_FOLDER } from '../mirror/copy/records.ts';
import type { CopySearch } from '../search/copy-search.ts';

/** No file of a site can have this path. */
export const SEARCH_PATH = `/${STATE_FOLDER}/search`;

const STYLE =
  '<style>ol{padding:0;list-style:none}form{display:flex;gap:.5rem}input{flex:1;min-width:0}' +
  'input,button{padding:.4rem .8rem;font:inherit}mark{background:none;color:inherit;font-weight:700}</style>\n';

/** It waits until the page's own scripts have started, and keeps out of their way in a closed shadow tree. */
export const BUTTON = `<script>document.currentScript.remove();addEventListener('load',()=>{
const host=document.createElement('sitewake-search'),link=document.createElement('a');
link.href=location.origin+'${SEARCH_PATH}';link.textContent='Search this copy';
link.style.cssText='all:initial;position:fixed;z-index:2147483647;left:12px;bottom:12px;padding:6px 12px;cursor:pointer;'+
'outline:revert;border:1px solid #fff6;border-radius:16px;background:#0b6b8a;color:#fff;font:13px system-ui,sans-serif';
const style=document.createElement('style');style.textContent='@media print{a{display:none!important}}';
host.attachShadow({mode:'closed'}).append(style,link);document.documentElement.append(host)})</script>`;

/** Whether the browser asks for a page to show in a tab, and not for a frame or a script's data. */
export function isShownInTab({ headers, method }: IncomingMessage, type: string): boolean {
  return method === 'GET' && type === 'text/html' && headers['sec-fetch-dest'] === 'document';
}

export async function sendWithSearchButton(response: ServerResponse, file: string): Promise<void> {
  const page = await readFile(file);
  // ASCII cannot be added to a page in UTF-16.
  const isWide = page.subarray(0, 4).includes(0);
  response
    .writeHead(200, { 'cache-control': 'no-store' })
    .end(isWide ? page : Buffer.concat([page, Buffer.from(BUTTON)]));
}

export async function sendSearchPage(response: ServerResponse, url: URL, copy: CopySearch): Promise<void> {
  const query = url.searchParams.get('q')?.trim() ?? '';
  const limit = Math.min(Math.max(Number(url.searchParams.get('n')) || 0, RESULTS_SHOWN), MAX_RESULTS);
  const found = query ? await copy.search(query, limit) : undefined;
  // The index is made while the user types. A failure shows when they search.
  if (!found) copy.search('').catch(() => undefined);
  const field = `<input type="search" name="q" aria-label="Words" value="${escapeHtml(query)}"${found?.total ? '' : ' autofocus'}>`;
  const body = `<p><a href="/">Back to the copy</a></p>\n<form role="search">${field}<button>Search</button></form>\n`;
  const headers = { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': "script-src 'none'" };
  response
    .writeHead(200, headers)
    .end(ownPage('Search this copy', body + (found ? resultsOf(found, query) : ''), STYLE));
}

function resultsOf(found: SearchResults, query: string): string {
  const items = found.results.map(({ title, path, snippet }, at) => {
    const passage = snippet.map(({ text, isMatch }) =>
      isMatch ? `<mark>${escapeHtml(text)}</mark>` : escapeHtml(text),
    );
    const link = `<a href="/${path.split('/').map(encodeURIComponent).join('/')}">${escapeHtml(title)}</a>`;
    return `<li id="r${at}">${link}<small>${escapeHtml(path)}</small>${passage.join('')}\n`;
  });
  const next = `?q=${encodeURIComponent(query)}&amp;n=${items.length + RESULTS_SHOWN}#r${items.length}`;
  const more = items.length < Math.min(found.total, MAX_RESULTS) ? `<p><a href="${next}">Show more</a></p>\n` : '';
  return `<p role="status">${describeResults(found)}</p>\n<ol>\n${items.join('')}</ol>\n${more}`;
}
