import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { decodePage } from '../../shared/html/decode.ts';
import { LIMITS } from '../../shared/limits.ts';
import { isWebUrl } from '../../shared/net/address.ts';
import { readSearchText, type SearchText } from '../../shared/search/page-text.ts';
import { normalizeText } from '../../shared/search/terms.ts';
import { shorten } from '../../shared/text/format.ts';
import { CopyRecords, type UrlRecord } from '../mirror/copy/records.ts';

const READABLE = /\.(?:x?html?|txt|md|pdf)$/i;
const TITLE_LENGTH = 200;

export interface CopyDocument {
  readonly path: string;
  readonly url?: string;
  /** Changes when the file does. */
  readonly stamp: string;
  /** As served, where the file is still that. */
  readonly contentType?: string;
}

/** The files of a folder that have text to search. Without a mirror's records, as after `grab`, they have no address. */
export async function documentsIn(folder: string): Promise<CopyDocument[]> {
  const owners = new Map<string, UrlRecord>();
  const records = await new CopyRecords(folder).load();
  for (const entry of records.entries.values()) if (entry.path && entry.file) owners.set(entry.path, entry);
  const documents: CopyDocument[] = [];
  for (const path of pathsIn(folder)) {
    const owner = owners.get(path);
    // Sitewake's own front page, a page that has moved, and the data of a site's scripts are nothing to find.
    const isData = owner?.file?.needed && !/html?$/i.test(path);
    if (owner && (!isWebUrl(owner.url) || records.resolve(owner.url) !== owner || isData)) continue;
    const stats = statSync(join(folder, path), { throwIfNoEntry: false });
    if (!stats || stats.size > LIMITS.pageBytes) continue;
    const contentType = owner?.file?.links === 'translated' ? undefined : owner?.file?.type;
    documents.push({ path, url: owner?.url, stamp: `${stats.size} ${stats.mtimeMs}`, contentType });
  }
  return documents;
}

/** Symbolic links are left out, since they may lead out of the copy. */
function* pathsIn(root: string, folder = ''): Iterable<string> {
  for (const item of readdirSync(join(root, folder), { withFileTypes: true })) {
    if (item.name.startsWith('.')) continue;
    if (item.isDirectory()) yield* pathsIn(root, `${folder}${item.name}/`);
    else if (item.isFile() && READABLE.test(item.name)) yield folder + item.name;
  }
}

export async function readDocument(folder: string, { path, contentType = '' }: CopyDocument): Promise<SearchText> {
  const bytes = readFileSync(join(folder, path));
  const text = /\.pdf$/i.test(path)
    ? await pdfText(bytes)
    : /html?$/i.test(path)
      ? readSearchText(decodePage(bytes, contentType).text)
      : { ...readSearchText(''), body: normalizeText(decodePage(bytes, contentType || 'text/plain').text) };
  return { ...text, title: shorten(text.title || basename(path), TITLE_LENGTH) };
}

/** One that cannot be read is still found by its name. */
async function pdfText(bytes: Uint8Array): Promise<SearchText> {
  const { convertSnapshot } = await import('../../shared/formats/convert.ts');
  const converted = await convertSnapshot({ bytes, contentType: 'application/pdf', url: '' }, []).catch(
    () => undefined,
  );
  return readSearchText(converted?.format === 'pdf' ? converted.html : '');
}
