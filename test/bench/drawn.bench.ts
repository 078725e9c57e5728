import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fill, framed, STORY } from '../support/samples/drawn-pages.ts';
import { startSite } from '../support/servers/site.ts';
import { watchList } from '../support/watch-list.ts';
import { report } from './measure.ts';
import { plainScript } from './plain-script.ts';

/** `PAGES=20 npm run bench -- drawn` is quicker. */
const PAGES = Number(process.env.PAGES ?? 100);

/** The memory of a process and all below it, with what they share counted once. */
function megabytesOf(pid: number | string): number {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    const own = Number(/^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;
    return children.reduce((sum: number, child: string) => sum + megabytesOf(child), own);
  } catch {
    // It has ended meanwhile.
    return 0;
  }
}

async function timed<Value>(work: () => Promise<Value>) {
  const began = performance.now();
  return { value: await work(), ms: performance.now() - began };
}

export default async function drawn() {
  let edition = 0;
  const site = await startSite({
    '/app.js': fill('/data'),
    '/data': (_, response) => setTimeout(() => response.end(`Berth ${edition} is free`), 20),
    '*': `${framed(`${STORY}<div id="slot">Loading…</div>`)}<script src="/app.js"></script>`,
  });
  const urlsOf = (amount: number) => Array.from({ length: amount }, (_, index) => site.url(`/page/${index}`));
  const listOf = (amount: number) =>
    watchList(
      urlsOf(amount)
        .map((url) => `URL = ${url}\n`)
        .join('\n'),
    );

  async function peakMemory(amount: number) {
    const run = listOf(amount).start();
    let peak = 0;
    while (run.child.exitCode === null) {
      peak = Math.max(peak, megabytesOf(run.child.pid));
      await sleep(250);
    }
    return peak;
  }

  try {
    const { check } = listOf(PAGES);
    const theirs = await timed(() => plainScript(urlsOf(PAGES), 'Berth'));
    report(`${PAGES} drawn pages, a plain Puppeteer script`, theirs.ms, 'ms');
    for (const [status, kind] of Object.entries({ new: 'first run', changed: 'all changed' })) {
      edition++;
      const { value, ms } = await timed(check);
      const right = value.statuses.filter((each) => each === status).length;
      if (right !== PAGES) throw new Error(`${right} of ${PAGES} pages were ${status}. ${value.stderr}`);
      report(`${PAGES} drawn pages, ${kind}`, ms, 'ms');
      report('  times faster than the script', theirs.ms / ms, '×', { atLeast: 3 });
    }
    const [some, many] = [await peakMemory(PAGES), await peakMemory(3 * PAGES)];
    report(`${PAGES} drawn pages, peak memory with the browser's`, some, 'MB');
    report('  times that, for three times the pages', many / some, '×', { atMost: 1.5 });
  } finally {
    await site.stop();
  }
}
