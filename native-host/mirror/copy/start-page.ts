import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalUrl } from '../../../shared/crawl/filters/canonical-url.ts';
import { withoutFragment, withoutLogin } from '../../../shared/net/address.ts';
import { escapeHtml } from '../../../shared/text/escape.ts';
import { FRONT_URL } from './front-page.ts';
import { CopyRecords } from './records.ts';

/** The file that opens the copy of `urls`. The folder's index.html may belong to another job, or to an earlier address. */
export async function startPageOf(folder: string, urls: readonly string[]): Promise<string | undefined> {
  const records = await new CopyRecords(folder).load();
  const fileOf = (url: string): string | undefined => {
    const path = records.resolve(url)?.path;
    return path && existsSync(join(folder, path)) ? path : undefined;
  };
  const starts = urls
    .map((url) => withoutFragment(withoutLogin(new URL(url).href)))
    .map((url) => (records.entries.has(url) ? url : canonicalUrl(url)));
  const [first = ''] = starts;
  // The front page of a copy that starts at a sitemap lists its pages.
  if (starts.length === 1 && /\.(?:xml|gz)$/.test(fileOf(first) ?? '')) return fileOf(FRONT_URL) ?? fileOf(first);
  const list = starts.length > 1 ? fileOf(FRONT_URL) : undefined;
  const listed = list ? readFileSync(join(folder, list), 'utf8') : '';
  if (starts.every((url) => listed.includes(`<small>${escapeHtml(url)}`))) return list;
  return starts.map(fileOf).find(Boolean);
}
