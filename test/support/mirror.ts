import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { decodePage } from '../../shared/html/decode.ts';
import { select } from '../../shared/html/select.ts';
import { attributeOf, parsePage } from '../../shared/html/tree.ts';
import { sitewake } from './command.ts';
import { scratch } from './scratch.ts';

/** A folder to mirror into, with a home of its own. */
export function newCopy(files = {}) {
  const home = scratch();
  const folder = scratch(files);
  const start = (url: string, ...options: string[]) =>
    sitewake(['mirror', url, folder, '--json', ...options], { home });
  return {
    home,
    folder,
    start,
    async mirror(url: string, ...options: string[]) {
      const { status, stdout, stderr } = await start(url, ...options);
      return { status, stderr, ...JSON.parse(stdout || '{}') };
    },
    read: (path: string) => readFileSync(join(folder, path), 'utf8'),
    files: () => filesIn(folder),
    /** Changes when any file is written, the records too. */
    stamp: () =>
      [...filesIn(folder), '.sitewake/records.jsonl'].map((path) => `${path} ${statSync(join(folder, path)).ctimeMs}`),
  };
}

export function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !path.startsWith('.sitewake'))
    .sort();
}

/** Each local `href` and `src` that leads to no file, as `page -> address`. It does not use the mirror's own scanner. */
export function deadLinks(folder: string) {
  const files = new Set(filesIn(folder));
  return [...files]
    .filter((path) => /\.html?$/.test(path))
    .flatMap((path) => {
      const file = join(folder, path);
      return select(parsePage(decodePage(readFileSync(file)).text), '[href], [src]')
        .map((element) => attributeOf(element, 'href') ?? attributeOf(element, 'src'))
        .filter((address) => !/^\s*(?:[a-z][a-z\d+.-]*:|#|$)/i.test(address))
        .filter(
          (address) =>
            address.startsWith('/') ||
            !files.has(relative(folder, fileURLToPath(new URL(address, pathToFileURL(file))))),
        )
        .map((address) => `${path} -> ${address}`);
    });
}

export const typed =
  (type: string, body: string | Uint8Array, headers = {}) =>
  (_request, response) =>
    response.writeHead(200, { ...(type && { 'content-type': type }), ...headers }).end(body);

export const redirect =
  (location: string, status = 302, headers = {}) =>
  (_request, response) =>
    response.writeHead(status, { location, ...headers }).end();

export const failing =
  (status: number, headers = {}) =>
  (_request, response) =>
    response.writeHead(status, headers).end('No');

/** A page that answers conditional requests. */
export const tagged =
  (body: string, type = 'text/html') =>
  (request, response) => {
    const etag = `"${createHash('sha1').update(body).digest('hex')}"`;
    if (request.headers['if-none-match'] === etag) response.writeHead(304).end();
    else response.writeHead(200, { 'content-type': type, etag }).end(body);
  };

export const linksTo = (...addresses: string[]) =>
  addresses.map((address) => `<a href="${address}">${address}</a>`).join('\n');
