import { stat } from 'node:fs/promises';
import type { Recheck } from '../../shared/map/check/again.ts';
import { readIod } from '../../shared/map/map-file.ts';
import { failedAddresses } from '../../shared/map/report/faults.ts';
import { parseWebUrl } from '../../shared/net/address.ts';
import { Trouble } from '../../shared/trouble.ts';
import { readUserFile } from '../files/read.ts';
import type { FolderSite } from '../map/folder.ts';

interface MapSource {
  readonly start: string;
  readonly folder?: FolderSite;
}

const PATH = /^(?:\.{1,2}(?:[\\/]|$)|[\\/]|[a-z]:[\\/])/i;
/** A mirror's folder is named after its site, so `example.org` means the site even where that folder exists. */
const HOST = /^(?:[^\\/]*[.:]|localhost(?:\/|$))/i;

/** What `map` was given: an address or a folder. */
export async function mapSourceOf(typed: string, base?: string): Promise<MapSource> {
  const found = PATH.test(typed) || !HOST.test(typed) ? await stat(typed).catch(() => undefined) : undefined;
  if (found?.isDirectory()) {
    const { openFolder } = await import('../map/folder.ts');
    const published = base === undefined ? undefined : parseWebUrl(base);
    const folder = await openFolder(typed, published && published.origin + published.pathname.replace(/\/?$/, '/'));
    return { start: folder.start, folder };
  }
  if (PATH.test(typed)) {
    throw new Trouble('no-folder', found ? `${typed} is a file. Give its folder.` : `There is no folder ${typed}.`);
  }
  if (base !== undefined) throw new Trouble('bad-option', `--base is for a folder. If you mean one, write ./${typed}.`);
  return { start: parseWebUrl(typed).href };
}

/** What failed in a saved map of the site at `start`. */
export async function recheckOf(path: string, start: string): Promise<Recheck> {
  const pages = readIod(await readUserFile(path), path);
  const first = pages[0]?.url;
  if (!first || new URL(first).origin !== new URL(start).origin) {
    throw new Trouble('bad-option', `${path} is a map of ${first ?? 'nothing'}. Give that address with --again.`);
  }
  return { pages, urls: failedAddresses(pages) };
}
