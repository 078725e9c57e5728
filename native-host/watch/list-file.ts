import { dirname } from 'node:path';
import { troubleAt } from '../../shared/text/user-file.ts';
import { Trouble } from '../../shared/trouble.ts';
import type { ListEntry } from '../../shared/watch/url-list/entry.ts';
import { readUrlList } from '../../shared/watch/url-list/read.ts';
import { digest } from '../files/digest.ts';
import { readUserFile } from '../files/read.ts';
import { describeMissing, ignoreFileReader, pathFrom } from './ignore-files.ts';

export interface Listed extends ListEntry {
  /** Names its files in the store. It outlasts any edit but one of URL or Prefix. */
  readonly id: string;
}

/** The watches of a url.list that are not paused, ready to check. */
export async function loadList(file: string): Promise<{ watches: Listed[]; warnings: string[] }> {
  const folder = dirname(file);
  const list = readUrlList(await readUserFile(file), file, ignoreFileReader(folder));
  if (list.entries.length === 0) {
    throw new Trouble('bad-file', `${file} names no page. Add a line like URL = https://example.org/news.`);
  }

  const taken = new Map<string, number>();
  const watches = list.entries.map((entry): Listed => {
    const { watch, line, missing } = entry;
    if (missing?.[0]) throw troubleAt(file, line, describeMissing(missing[0], folder));
    // One page may be listed several times, for different regions or readers.
    const identity = `${watch.url}\n${watch.prefix ?? ''}`;
    const ordinal = taken.get(identity) ?? 0;
    taken.set(identity, ordinal + 1);
    const { content = true, feed } = watch.delivery ?? {};
    if (watch.delivery || entry.secrets.webhooks)
      watch.delivery = { ...watch.delivery, content, feed: feed && pathFrom(folder, feed) };
    const name = slug(watch.prefix ?? watch.url.replace(/^\w+:/, ''));
    return Object.assign(entry, { id: `${name}-${digest(`${identity}\n${ordinal}`)}` });
  });
  const program = watches.find((entry) => entry.program);
  const warnings = program ? [`${file}: Program is left out, as Sitewake runs no commands. Use a Webhook.`] : [];
  return { watches: watches.filter(({ watch }) => !watch.paused), warnings: [...list.warnings, ...warnings] };
}

function slug(text: string): string {
  return (
    text
      .replace(/[^\w-]+/g, '-')
      .slice(0, 60)
      .replace(/^-+|-+$/g, '') || 'page'
  );
}
