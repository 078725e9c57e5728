import { decodeIfText } from '../../../shared/formats/convert.ts';
import { parseJson } from '../../../shared/formats/json-value.ts';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { findFailure } from '../../../shared/watch/check/failure.ts';
import { fetchPage } from '../../../shared/watch/check/fetch-page.ts';
import { findSnapshot } from '../../storage/watch/snapshots.ts';
import { getStoredWatch } from '../../storage/watch/watches.ts';
import { sessionFetcher } from '../core/session-fetcher.ts';

function jsonIn(snapshot: Snapshot): string | undefined {
  const text = decodeIfText(snapshot) ?? '';
  return /^\s*[[{]/.test(text) && parseJson(text) !== undefined ? text : undefined;
}

/** The reply as it is now. The stored one may still have the field whose loss the user came to repair. */
export async function fetchJson(id: string): Promise<string> {
  const stored = await getStoredWatch(id);
  if (!stored) throw new Trouble('gone', 'That watch has been removed.');
  const { watch } = stored.row;
  const fetched = await fetchPage(watch, stored.secrets, {}, { fetcher: sessionFetcher, now: Date.now });
  const failure = findFailure(fetched, { requestedUrl: watch.url });
  if (failure) throw new Trouble(failure.code, failure.message);
  const text = jsonIn(fetched.snapshot);
  if (text === undefined) throw new Trouble('bad-reply', 'The reply is not JSON, so it has no fields to choose.');
  return text;
}

export async function watchesJson(id: string): Promise<boolean> {
  const newest = (await getStoredWatch(id))?.history?.versions.at(-1);
  const snapshot = newest && (await findSnapshot(id, newest.at));
  return (snapshot ? jsonIn(snapshot) : await fetchJson(id).catch(() => undefined)) !== undefined;
}
