import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseFeed } from 'htmlparser2';
import { detailsOf, headlineOf } from '../../shared/delivery/alert-text.ts';
import type { Alert } from '../../shared/delivery/message.ts';
import { type AtomEntry, writeAtom } from '../../shared/text/atom.ts';
import { DAY, MINUTE } from '../../shared/text/duration.ts';
import { escapeHtml } from '../../shared/text/escape.ts';
import { Trouble } from '../../shared/trouble.ts';
import { digest } from '../files/digest.ts';
import { DATA_FOLDER } from '../files/folders.ts';
import { withLock } from '../files/lock.ts';
import { ifMissing } from '../files/system-error.ts';
import { writeAtomically } from '../files/write.ts';

/** An entry is dropped only when it is both beyond this count and older than this age, so readers miss none. */
const MIN_ENTRIES = 200;
const MIN_AGE_MS = 2 * DAY;
const ENTRY_MAX_LENGTH = 4000;
const ID = 'urn:sitewake:changes:';

const ID_DIGITS = 32;

/**
 * Adds alerts to an Atom file, which it makes if need be. An alert that is there already is not added again. Only the
 * user can read the file, unless all its pages are known to need no login.
 */
export function addToFeed(file: string, alerts: readonly Alert[], { secret = true } = {}): Promise<void> {
  const lock = join(DATA_FOLDER, 'locks', `feed-${digest(file, ID_DIGITS)}`);
  return withLock(lock, file, () => rewrite(file, alerts.map(entryOf), secret), { waitMs: MINUTE });
}

async function rewrite(file: string, added: readonly AtomEntry[], secret: boolean): Promise<void> {
  const text = await readFile(file, 'utf8').catch(ifMissing);
  const feed = text ? parseFeed(text) : undefined;
  if (text && !feed?.id?.startsWith(ID)) {
    throw new Trouble(
      'not-ours',
      `${file} is not a feed that Sitewake wrote, so it is left alone. Choose another name.`,
    );
  }
  const earlier = (feed?.items ?? []).map(({ id = '', title = '', link, pubDate, description: html }) => {
    return { id, title, link, updated: Number(pubDate) || 0, html };
  });
  const now = Date.now();
  const entries = [...new Map([...earlier, ...added].map((entry) => [entry.id, entry])).values()]
    .sort((a, b) => b.updated - a.updated)
    .filter(({ updated }, index) => index < MIN_ENTRIES || now - updated < MIN_AGE_MS);
  const id = feed?.id ?? ID + digest(file, ID_DIGITS);
  const atom = writeAtom({ id, title: 'Sitewake changes', updated: entries[0]?.updated ?? now, entries });
  await writeAtomically(file, atom, { secret });
}

function entryOf(alert: Alert): AtomEntry {
  const paragraphs = escapeHtml(detailsOf(alert, ENTRY_MAX_LENGTH) || headlineOf(alert)).split('\n\n');
  return {
    id: ID + digest([alert.kind, alert.name, alert.url, alert.at].join('\n'), ID_DIGITS),
    title: headlineOf(alert),
    updated: alert.at,
    link: alert.url,
    html: paragraphs.map((text) => `<p>${text.replaceAll('\n', '<br>')}</p>`).join(''),
  };
}
