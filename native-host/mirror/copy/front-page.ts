import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { escapeHtml } from '../../../shared/text/escape.ts';
import type { CopyFolder } from './copy-folder.ts';
import { ownPage } from './own-page.ts';
import { FRONT_PAGE } from './path-allocator.ts';

/** The address under which the records know the page that Sitewake itself writes. */
export const FRONT_URL = 'sitewake:front';

interface StartPage {
  readonly url: string;
  readonly title?: string;
}

/** Makes sure that one file opens the copy, and gives its path. */
export async function writeFrontPage(copy: CopyFolder, starts: readonly StartPage[]): Promise<string | undefined> {
  const items = starts.map((start) => ({ ...start, path: copy.records.resolve(start.url)?.path }));
  const first = items.find(({ path }) => path)?.path;
  if (!first || (first === FRONT_PAGE && items.length === 1)) return first;

  const owner = copy.names.ownerOf(FRONT_PAGE);
  if (owner && owner.url !== FRONT_URL && owner.path === FRONT_PAGE && owner.file) {
    // index.html is another job's start page. It stays, unless its address now redirects.
    if (copy.records.resolve(owner.url) !== owner) await copy.remove(owner);
    else if (items.length === 1) return first;
  }
  // index.html is the user's own file, so the start page itself opens the copy.
  if (!owner && items.length === 1 && existsSync(join(copy.folder, FRONT_PAGE))) return first;
  const entry = copy.records.entryFor(FRONT_URL);
  if (owner && owner !== entry && !owner.file) {
    copy.records.update(owner, 'path', undefined);
    copy.names.assign(FRONT_PAGE, entry);
  }

  const list = items.map(({ url, title, path }) => {
    const label = escapeHtml(title || url);
    return `<li><a href="${escapeHtml(path ? encodeURI(path) : url)}">${label}</a><small>${escapeHtml(url)}${path ? '' : ' (not saved)'}</small>\n`;
  });
  const refresh =
    items.length === 1 ? `<meta http-equiv="refresh" content="0; url=${escapeHtml(encodeURI(first))}">\n` : '';
  const bytes = Buffer.from(ownPage('Saved pages', `<ul>\n${list.join('')}</ul>\n`, refresh));
  return copy.saveOwn(FRONT_URL, { url: '/', kind: 'page', contentType: 'text/html' }, bytes);
}
