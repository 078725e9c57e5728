import { gunzipSync, gzipSync } from 'node:zlib';
import { collect, put } from '../../native-host/watch/hand-over/browser-calls.ts';
import { placeOf } from '../../native-host/watch/hand-over/record.ts';
import { replyWith } from '../../shared/net/fetcher.ts';
import { reportsOf } from '../../shared/watch/alerts/reports-of.ts';
import { checkWatch } from '../../shared/watch/check/check.ts';
import { exchange, isWithHost, submit, withoutRepeats } from '../../shared/watch/hand-over/exchange.ts';

const asSent = (value) => value && JSON.parse(JSON.stringify(value));

/**
 * A browser with one watch, reduced to its database, that runs the real exchange against the real host's store.
 * `effect` wraps each call to the host, each transaction and each message that is sent.
 */
export function modelBrowser({ store, installation, id = 'watch', watch, secrets = {}, page, ...options }) {
  const { effect = (_name, work) => work(), isOn = () => true, send = () => undefined } = options;
  const place = placeOf(installation, id);
  const db = { watch, secrets, state: {}, versions: [], readings: [], outbox: [], isDeleted: false };

  function storeReport({ report, page: packed }) {
    db.state = report.state;
    db.outbox.push(...report.messages);
    if (report.reading && report.reading.value !== db.readings.at(-1)) db.readings.push(report.reading.value);
    if (packed) db.versions.push({ at: report.state.checkedAt, summary: report.summary, packed });
  }
  const local = () => ({ ...db, baselineAt: db.versions.at(-1)?.at });
  const context = {
    collect: (_, after) =>
      effect('call', async () => asSent({ ...(await collect(store, place, after)), isOn: isOn() })),
    put: (request) => effect('call', async () => asSent(await put(store, place, asSent(request), isOn))),
    load: async () => (db.isDeleted ? 'deleted' : local()),
    loadPage: async (_, at) => db.versions.findLast((version) => version.at === at)?.packed,
    store: (_, collected) =>
      effect('commit', () => {
        storeReport(collected);
        db.collected = collected.report.id;
      }),
    storeReceipt: (_, receipt) => effect('commit', () => Object.assign(db, { receipt })),
  };

  async function check() {
    const isShared = isWithHost(await exchange(id, context));
    if (db.isDeleted) return;
    const checked = local();
    const last = db.versions.at(-1)?.packed;
    const baseline = last && (async () => ({ ...last, bytes: gunzipSync(Buffer.from(last.gzip, 'base64')) }));
    const fetcher = () => effect('fetch', () => replyWith(watch.url, Buffer.from(page()), 'text/html; charset=utf-8'));
    const outcome = await checkWatch({ ...checked, baseline }, { fetcher, now: Date.now, refetchPauseMs: 0 });
    const [{ report }] = await reportsOf(checked, outcome);
    const { bytes, ...about } = outcome.snapshot ?? {};
    const packed = bytes && { ...about, gzip: gzipSync(bytes).toString('base64') };
    if (isShared && outcome.alerts.length > 0) await submit(id, checked, [{ report, page: packed }], context);
    else {
      await effect('commit', () => {
        storeReport({ report: withoutRepeats(report, db.receipt), page: packed });
        db.receipt = undefined;
      });
    }
    await exchange(id, context);
  }

  async function sendOutbox() {
    while (db.outbox.length > 0 && !db.isDeleted) {
      await effect('send', () => send(db.outbox[0].alert));
      await effect('commit', () => db.outbox.shift());
    }
  }

  const changes = () => db.versions.flatMap(({ summary }) => summary ?? []);
  return { db, check, sendOutbox, changes, exchange: () => exchange(id, context) };
}
