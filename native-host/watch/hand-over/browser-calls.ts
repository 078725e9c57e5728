// The host's side of the hand-over. Each call may be repeated, as a browser does when it missed the answer.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MINUTE } from '../../../shared/text/duration.ts';
import { keepsAgreement } from '../../../shared/watch/hand-over/agreement.ts';
import type {
  Collected,
  HostEntry,
  PackedPage,
  PutRequest,
  Standing,
} from '../../../shared/watch/hand-over/hand-over.ts';
import {
  type HandOverRecord,
  placesIn,
  readPage,
  readRecord,
  type StoredPage,
  withRecordsLock,
  withSendingLock,
  writePage,
  writeRecord,
} from './record.ts';
import { receiptFor } from './reports.ts';

/** Longer than a round of sending takes when its servers do not answer. */
const SENDING_MS = 5 * MINUTE;

export function entryOf({ id, standing, reports, receipt }: HandOverRecord): HostEntry {
  return { id, standing, hasReports: reports.length > 0, receipt };
}

/** Deletes the report `after`, and gives the next. From then on, the messages of that one are the browser's to send. */
export async function collect(store: string, place: string, after?: string): Promise<Omit<Collected, 'isOn'>> {
  if (!existsSync(join(store, place))) return {};
  const attempt = (holdsOutbox: boolean): Promise<Omit<Collected, 'isOn'> | undefined> =>
    withRecordsLock(store, async () => {
      const found = await readRecord(store, place);
      if (!found) return {};
      const [first, ...later] = found.reports.slice(found.reports.findIndex(({ report }) => report.id === after) + 1);
      const takesMessages = first !== undefined && !first.isCollected && first.report.messages.length > 0;
      // One of them may be on its way right now.
      if (takesMessages && !holdsOutbox) return undefined;
      const record = { ...found, reports: first ? [{ ...first, isCollected: true }, ...later] : [] };
      if (takesMessages || record.reports.length < found.reports.length) await writeRecord(store, place, record);
      if (!first) return { entry: entryOf(record) };
      const { report, page, isOwn } = first;
      const gzip = page && (await readPage(store, place, page)).toString('base64');
      const packed = page && gzip ? { url: page.url, contentType: page.contentType, gzip } : undefined;
      return { entry: entryOf(record), next: { report, page: packed, isOwn } };
    });
  return (await attempt(false)) ?? (await withSendingLock(store, SENDING_MS, () => attempt(true))) ?? {};
}

/** Undefined when the browser's request rests on something that no longer holds. `isOn` is asked under the lock. */
export function put(
  store: string,
  place: string,
  { id, offer, digest, page, reports: own, discard }: PutRequest,
  isOn: () => boolean,
): Promise<{ entry?: HostEntry } | undefined> {
  return withRecordsLock(store, async () => {
    const found = discard ? undefined : await readRecord(store, place);
    const { copy: before, reports = [], receipt } = found ?? {};
    if ((offer || own) && (reports.length > 0 || receipt || !isOn())) return undefined;
    const bringsPage = page ?? own?.some((each) => each.page);
    if (offer && !bringsPage && before?.baselineAt !== offer.baselineAt) return undefined;

    const keep = async (packed?: PackedPage): Promise<StoredPage | undefined> =>
      packed && writePage(store, place, packed, Buffer.from(packed.gzip, 'base64'));
    const added = await Promise.all(
      (own ?? []).map(async (each) => ({ report: each.report, page: await keep(each.page), isOwn: true })),
    );
    const baseline = (await keep(page)) ?? added.findLast((each) => each.page)?.page ?? before?.baseline;
    const standing: Standing | undefined = offer && {
      ...(found?.standing && before && keepsAgreement(before, offer) ? found.standing : { agreement: 'untried' }),
      digest,
      checkedAt: offer.state.checkedAt,
      changedAt: offer.state.changedAt,
      baselineAt: offer.baselineAt,
    };
    const record: HandOverRecord = {
      id,
      revision: '',
      putAt: Date.now(),
      standing,
      copy: offer && baseline && { ...offer, baseline },
      reports: [...reports, ...added],
      receipt,
    };
    await writeRecord(store, place, record);
    return { entry: entryOf(record) };
  });
}

/** Deletes every page and secret. Returns how many changes went with them before a browser had collected them. */
export function deleteCopies(store: string): Promise<number> {
  async function deleteEach(): Promise<number> {
    let changes = 0;
    for (const place of await placesIn(store)) {
      // One that cannot be read holds secrets too.
      const { id = '', reports = [], receipt } = (await readRecord(store, place).catch(() => undefined)) ?? {};
      changes += reports.filter(({ report }) => report.summary).length;
      const left = { id, revision: '', putAt: 0, reports: [], receipt: receiptFor(reports) ?? receipt };
      await writeRecord(store, place, left);
    }
    return changes;
  }
  return withSendingLock(store, SENDING_MS, () => withRecordsLock(store, deleteEach));
}
