import { networkInterfaces } from 'node:os';
import type { JobContext } from '../../../shared/job/progress.ts';
import { isPrivateUrl } from '../../../shared/net/private-address.ts';
import { trialOf } from '../../../shared/watch/hand-over/agreement.ts';
import type { Standing } from '../../../shared/watch/hand-over/hand-over.ts';
import { checkAll } from '../check-all.ts';
import type { ListedResult } from '../check-listed.ts';
import type { WatchToCheck } from '../check-store.ts';
import { checkIdOf, handOverCheckStore } from './check-store.ts';
import { changeRecord, type PlacedRecord } from './record.ts';

/** These failures say nothing about what the site shows without cookies. */
const PASSING = new Set(['unreachable', 'unknown-host', 'timeout', 'reset', 'cut-off']);

/** Without a network no site is at fault, so nothing is checked and no failure is alerted. */
function isReachable(url: string): boolean {
  const addresses = Object.values(networkInterfaces()).flat();
  return isPrivateUrl(url) || addresses.some((each) => each && !each.internal && !each.address.startsWith('fe80'));
}

function checkEach(
  kind: 'hand-over' | 'trial',
  folder: string,
  records: readonly PlacedRecord[],
  context: JobContext,
): Promise<[WatchToCheck & { place: string }, ListedResult][]> {
  const watches = records.flatMap(({ place, record }) => {
    if (!record.copy || !isReachable(record.copy.watch.url)) return [];
    const { watch, secrets } = kind === 'trial' ? trialOf(record.copy) : record.copy;
    return [{ id: checkIdOf(place, record), place, watch, secrets }];
  });
  // The caller has chosen what is due, failing watches included.
  return checkAll(watches, { store: handOverCheckStore(kind, folder), signal: context.signal, retry: true }, context);
}

/** Checks watches that agree, and adds to their reports. Returns the failures. */
export async function checkRecords(
  folder: string,
  records: readonly PlacedRecord[],
  context: JobContext,
): Promise<string[]> {
  return (await checkEach('hand-over', folder, records, context)).flatMap(([{ watch }, { code, error }]) =>
    error && code !== 'gone' ? `${watch.name}: ${error}` : [],
  );
}

function verdictOf({
  status,
  code = '',
  error = '',
}: ListedResult): Pick<Standing, 'agreement' | 'reason' | 'awaitsEdit'> {
  if (status === 'same') return { agreement: 'agrees', reason: undefined };
  if (status !== 'failed') return { agreement: 'differs', reason: 'Without your cookies, the page is different.' };
  const isPassing = PASSING.has(code) || (code === 'http-error' && /HTTP (?:5|429)/.test(error));
  const reason = `Without the browser, the check fails. ${error}`;
  return { agreement: isPassing ? 'untried' : 'differs', reason, awaitsEdit: code === 'sign-in-failed' || undefined };
}

/** Fetches untried watches, and notes whether they agree. The page and the secrets of one that differs are deleted. */
export async function tryRecords(folder: string, records: readonly PlacedRecord[], context: JobContext): Promise<void> {
  for (const [{ id, place }, result] of await checkEach('trial', folder, records, context)) {
    await changeRecord(folder, place, (record) => {
      if (checkIdOf(place, record) !== id) return undefined;
      const standing = { ...record.standing, ...verdictOf(result), triedAt: Date.now() };
      return { ...record, standing, copy: standing.agreement === 'differs' ? undefined : record.copy };
    });
  }
}
