import { realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { SeedCookie } from '../../../shared/job/mirror-job.ts';
import { troubleAt } from '../../../shared/text/user-file.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { ListEntry } from '../../../shared/watch/url-list/entry.ts';
import { readUrlList } from '../../../shared/watch/url-list/read.ts';
import { digest } from '../../files/digest.ts';
import { readUserFile } from '../../files/read.ts';
import { explain } from '../../files/system-error.ts';
import { readCookieFile } from '../../http/cookie-file.ts';
import { describeMissing, ignoreFileReader, pathFrom } from './ignore-files.ts';

export interface LoadedEntry extends ListEntry {
  readonly cookies?: readonly SeedCookie[];
  /** A hash of its URL, its Prefix and what it posts. */
  readonly page: string;
  /** From its URL, its Prefix, and its position among the entries that share them. */
  readonly positionId: string;
}

export interface ListedWatch extends LoadedEntry {
  /** Names its files in the store. */
  readonly id: string;
}

export interface LoadedList {
  /** The real path, with symbolic links resolved. */
  readonly path: string;
  readonly entries: readonly LoadedEntry[];
  readonly warnings: readonly string[];
}

export async function loadList(file: string): Promise<LoadedList> {
  const folder = dirname(file);
  const list = readUrlList(await readUserFile(file), file, ignoreFileReader(folder));
  if (list.entries.length === 0) {
    throw new Trouble('bad-file', `${file} names no page. Add a line like URL = https://example.org/news.`);
  }

  const cookiesByFile = new Map<string | undefined, SeedCookie[]>();
  for (const { cookieFile, line, watch } of list.entries) {
    if (!cookieFile || watch.paused || cookiesByFile.has(cookieFile)) continue;
    const cookies = await readCookieFile(pathFrom(folder, cookieFile)).catch((error) => {
      throw troubleAt(file, line, `Cookies: ${explain(error)}`);
    });
    cookiesByFile.set(cookieFile, cookies);
  }

  const taken = new Map<string, number>();
  const entries = list.entries.map((entry): LoadedEntry => {
    const { watch, line, missing } = entry;
    if (missing?.[0]) throw troubleAt(file, line, describeMissing(missing[0], folder));
    // One page may be listed several times, for different regions or readers.
    const posted = watch.method ? `\nPOST ${entry.secrets.body ?? ''}` : '';
    const identity = `${watch.url}\n${watch.prefix ?? ''}${posted}`;
    const ordinal = taken.get(identity) ?? 0;
    taken.set(identity, ordinal + 1);
    const { content = true, feed } = watch.delivery ?? {};
    if (watch.delivery || entry.secrets.webhooks)
      watch.delivery = { ...watch.delivery, content, feed: feed && resolve(pathFrom(folder, feed)) };
    const name = slug(watch.prefix ?? watch.url.replace(/^\w+:/, ''));
    const page = digest(`${identity}\n0`);
    const positionId = `${name}-${ordinal === 0 ? page : digest(`${identity}\n${ordinal}`)}`;
    return Object.assign(entry, { page, positionId, cookies: cookiesByFile.get(entry.cookieFile) });
  });
  const program = entries.find((entry) => entry.program);
  const warnings = program ? [`${file}: Program is left out, as Sitewake runs no commands. Use a Webhook.`] : [];
  const path = await realpath(file).catch(() => file);
  return { path, entries, warnings: [...list.warnings, ...warnings] };
}

function slug(text: string): string {
  return (
    text
      .replace(/[^\w-]+/g, '-')
      .slice(0, 60)
      .replace(/^-+|-+$/g, '') || 'page'
  );
}
