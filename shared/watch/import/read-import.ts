import * as v from 'valibot';
import { FEED_NAME } from '../../delivery/message.ts';
import { groupBy } from '../../group-by.ts';
import { readLinkFile } from '../../stash/link-file.ts';
import { validated } from '../../stored-format.ts';
import { decodeUserFile } from '../../text/user-file.ts';
import { Trouble } from '../../trouble.ts';
import type { IgnoreFileReader } from '../ignore-words.ts';
import { withoutBlanks } from '../new-watch.ts';
import type { ListEntry } from '../url-list/entry.ts';
import { readUrlList } from '../url-list/read.ts';
import { readChangedetection, readChangedetectionZip } from './changedetection.ts';
import {
  COOKIES_LOSS,
  type ImportedWatch,
  type ImportItem,
  importEach,
  type SkippedEntry,
  withLosses,
} from './convert.ts';
import { readDistill } from './distill.ts';
import { minor, quoted } from './dropped-settings.ts';
import { readUpdateScanner } from './update-scanner.ts';
import { readUrlwatch } from './urlwatch.ts';

/** What an import would bring. */
export interface ImportPreview {
  /** The kind of file, in words. */
  readonly format: string;
  readonly watches: readonly ImportedWatch[];
  readonly skipped: readonly SkippedEntry[];
  readonly warnings: readonly string[];
  /** The ignore files that a url.list names and that were not given. */
  readonly missingFiles: readonly string[];
}

type ParsedFile = Pick<ImportPreview, 'format'> & Partial<ImportPreview> & { readonly items: readonly ImportItem[] };

/** Tells the formats apart by content. Nothing in the file is run or fetched. */
export function readImport(
  bytes: Uint8Array,
  file: string,
  readIgnoreFile: IgnoreFileReader = () => undefined,
): ImportPreview {
  const { items, ...found } = readItems(bytes, file, readIgnoreFile);
  if (items.length === 0) throw new Trouble('bad-file', `${file} holds no watches.`);
  const [watches, skipped] = [items.filter((item) => 'watch' in item), items.filter((item) => 'reason' in item)];
  return { warnings: [], missingFiles: [], ...found, watches, skipped };
}

function readItems(bytes: Uint8Array, file: string, readIgnoreFile: IgnoreFileReader): ParsedFile {
  const isZip = [0x50, 0x4b, 3, 4].every((byte, index) => bytes[index] === byte);
  if (isZip) return { format: 'changedetection.io backup', items: readChangedetectionZip(bytes, file) };
  const text = decodeUserFile(bytes, file);
  if (/^\s*\{/.test(text)) {
    const json = validated(v.pipe(v.string(), v.parseJson(), v.looseObject({})), text, `${file} is damaged`);
    const { watching, data, version } = json;
    if (watching) return { format: 'changedetection.io backup', items: readChangedetection(json, file) };
    const isDistill = Array.isArray(data) && data.some((entry) => v.is(v.object({ uri: v.string() }), entry));
    if (isDistill) return { format: 'Distill export', items: readDistill(data) };
    if (data && version) return { format: 'Update Scanner backup', items: readUpdateScanner(data) };
  } else if (/^[^\S\r\n]*url[^\S\r\n]*=/im.test(text)) {
    const { entries, warnings } = readUrlList(text, file, readIgnoreFile);
    const missingFiles = [...new Set(entries.flatMap(({ missing = [] }) => missing))];
    return { format: 'url.list', items: entries.map(fromUrlList), warnings, missingFiles };
  } else if (/^[ -]*(?:url|navigate|command) *:\s/m.test(text)) {
    return { format: 'urlwatch list', items: readUrlwatch(text, file) };
  }
  // A page that is bookmarked in several folders becomes one watch, with a tag for each.
  const pages = groupBy(readLinkFile(text, file), ({ url }) => url).map((links) => ({
    ...links[0],
    folders: links.map(({ folder }) => folder),
  }));
  const schema = v.object({ url: v.string(), title: v.string(), folders: v.array(v.string()) });
  const items = importEach(pages, schema, ({ url, title, folders }) => ({
    url,
    name: title,
    tags: folders,
    losses: [],
  }));
  return { format: 'list of links', items };
}

function fromUrlList({ watch, secrets, program, proxy, cookieFile, missing = [] }: ListEntry): ImportedWatch {
  const { cookie, ...headers } = secrets.headers ?? {};
  const delivery = withoutBlanks({ ...watch.delivery, feed: watch.delivery?.feed && FEED_NAME });
  const losses = [
    ...missing.map((name) => `The words in ${quoted(name)}.`),
    ...(program ? ['Its Program, which Sitewake never runs.'] : []),
    ...(proxy ? ['Its Proxy. The browser’s own is used.'] : []),
    ...(cookie || cookieFile ? [COOKIES_LOSS] : []),
    watch.delivery?.feed !== delivery.feed && minor(`The name of its feed. The browser writes all to ${FEED_NAME}.`),
  ];
  return withLosses({ watch: { ...watch, delivery }, secrets: withoutBlanks({ ...secrets, headers }) }, losses);
}
