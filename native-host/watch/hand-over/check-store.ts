import { dirname } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Trouble } from '../../../shared/trouble.ts';
import { reportsOf } from '../../../shared/watch/alerts/reports-of.ts';
import type { CheckOutcome } from '../../../shared/watch/check/outcome.ts';
import { trialOf } from '../../../shared/watch/hand-over/agreement.ts';
import type { CheckRecord, CheckStore, WatchToCheck } from '../check-store.ts';
import { changeRecord, type HandOverRecord, type KeptReport, readPage, readRecord, writePage } from './record.ts';
import { withReport } from './reports.ts';

/** The id under which a record is checked. It names the revision, so the check is void once the record has changed. */
export const checkIdOf = (place: string, { revision }: HandOverRecord): string => `${place}/${revision}`;

/** A `trial` is a check against the browser's copy that stores nothing. */
export function handOverCheckStore(kind: 'hand-over' | 'trial', folder: string): CheckStore {
  async function open(listed: WatchToCheck): Promise<CheckRecord> {
    const place = dirname(listed.id);
    const isCurrent = (record?: HandOverRecord): boolean => !!record && checkIdOf(place, record) === listed.id;
    const record = await readRecord(folder, place);
    if (!record?.copy || !record.standing || !isCurrent(record))
      throw new Trouble('gone', 'The browser has changed this watch meanwhile.');
    const { copy, standing } = record;
    // Read now, since the browser may replace it during the fetch.
    const baseline = await readPage(folder, place, copy.baseline);

    async function commit(outcome: CheckOutcome): Promise<void> {
      const { state } = outcome;
      const checks = (await reportsOf(listed, outcome)).map(({ report, page }) => ({
        report,
        packed: page && { ...page, bytes: gzipSync(page.bytes) },
      }));
      await changeRecord(folder, place, async (current) => {
        if (!isCurrent(current)) return undefined;
        const added = await Promise.all(
          checks.map(async ({ report, packed }) => ({
            report,
            page: packed && (await writePage(folder, place, packed, packed.bytes)),
          })),
        );
        const page = added.findLast((each) => each.page)?.page;
        const { checkedAt = 0, changedAt } = state;
        const baselineAt = page ? checkedAt : copy.baselineAt;
        return {
          ...current,
          standing: { ...standing, checkedAt, changedAt, baselineAt },
          copy: { ...copy, state, baselineAt, baseline: page ?? copy.baseline },
          reports: added.reduce<KeptReport[]>(withReport, current.reports),
        };
      });
    }

    const { url, contentType } = copy.baseline;
    return {
      state: kind === 'trial' ? trialOf(copy).state : copy.state,
      baseline: async () => ({ url, contentType, bytes: gunzipSync(baseline) }),
      commit: kind === 'trial' ? async () => undefined : commit,
    };
  }
  return { kind, folder, open };
}
