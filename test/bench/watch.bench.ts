import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SITEWAKE } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { DOCS } from './debian-docs.ts';
import { measured, median, report } from './measure.ts';
import { startNginx } from './nginx.ts';

const PAGES = 1000;
const ROUNDS = 3;

/** `WATCHES=100000 npm run bench -- watch` measures only that many. */
export default async function watch() {
  const root = scratch();
  const names = readdirSync(DOCS.postgresql)
    .filter((name) => name.endsWith('.html'))
    .slice(0, PAGES);
  const original = (name: string) => readFileSync(join(DOCS.postgresql, name), 'utf8');
  for (const name of names) writeFileSync(join(root, name), original(name));
  const withoutValidators = 'location /plain/ { rewrite ^/plain(.*) $1 break; etag off; if_modified_since off; }';
  const nginx = await startNginx(root, { directives: withoutValidators });
  let edition = 0;

  function changeATenth() {
    // Each edition has another length, since nginx makes its tags from the length and the second.
    const notice = `<p>Notice: the meeting is ${'very '.repeat(++edition)}soon.</p></body>`;
    for (const name of names.filter((_, index) => index % 10 === 0)) {
      writeFileSync(join(root, name), original(name).replace('</body>', notice));
    }
  }

  const urls = (amount: number, folder: string) =>
    Array.from({ length: amount }, (_, index) =>
      nginx.url(`${folder}/${names[index % PAGES]}?copy=${Math.floor(index / PAGES)}`),
    );

  function ours(amount: number, folder = '') {
    const home = scratch({
      'url.list': urls(amount, folder)
        .map((url) => `URL = ${url}\n`)
        .join('\n'),
    });
    return async (status: string, expected: number) => {
      const run = await measured(process.execPath, [SITEWAKE, 'watch', '--json'], { home });
      const found = JSON.parse(run.stdout).watches.filter((each) => each.status === status).length;
      if (found !== expected) throw new Error(`${found} watches were ${status}, not ${expected}. ${run.stderr}`);
      return run;
    };
  }

  function theirs(folder: string) {
    const home = scratch({
      'urls.yaml': urls(PAGES, folder)
        .map((url) => `url: ${url}\nfilter:\n  - html2text\n`)
        .join('---\n'),
    });
    for (const own of ['.config/urlwatch', '.cache/urlwatch']) mkdirSync(join(home, own), { recursive: true });
    return async (changed: number) => {
      const run = await measured('urlwatch', ['--urls', 'urls.yaml'], { home });
      const found = new Set(run.stdout.match(/CHANGED: http\S+/g)).size;
      if (run.status !== 0 || found !== changed) throw new Error(`urlwatch found ${found} changes. ${run.stderr}`);
      return run;
    };
  }

  /** The medians of an unchanged run and of one with a tenth changed. */
  async function againstUrlwatch(folder = '') {
    const pages = `1,000 pages ${folder ? 'sent in full each time' : 'with ETags'}`;
    const [sitewake, urlwatch] = [ours(PAGES, folder), theirs(folder)];
    const first = (await sitewake('new', PAGES)).ms;
    report(`${pages}, first run`, first, 'ms');
    report('  times faster than urlwatch', (await urlwatch(0)).ms / first, '×');
    const times = {};
    for (const [status, changed] of [
      ['same', 0],
      ['changed', PAGES / 10],
    ] as const) {
      const [own, peer] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        if (changed) changeATenth();
        own.push((await sitewake(status, changed || PAGES)).ms);
        peer.push((await urlwatch(changed)).ms);
      }
      times[status] = median(own);
      report(`${pages}, ${changed ? 'a tenth changed' : 'unchanged'}`, median(own), 'ms');
      report('  urlwatch', median(peer), 'ms');
      report('  times faster than urlwatch', median(peer) / median(own), '×', { atLeast: 4 });
    }
    return times;
  }

  async function many(amount: number, thousand?: Record<string, number>) {
    const sitewake = ours(amount);
    for (const status of ['new', 'same', 'changed']) {
      if (status === 'changed') changeATenth();
      const { ms, megabytes } = await sitewake(status, status === 'changed' ? amount / 10 : amount);
      const kind = { new: 'first run', same: 'unchanged', changed: 'a tenth changed' }[status];
      report(`${amount.toLocaleString('en')} pages, ${kind}`, ms, 'ms');
      if (thousand?.[status]) report('  times the time of 1,000', ms / thousand[status], '×', { atMost: 12 });
      report('  peak memory', megabytes, 'MB', thousand ? { atMost: 300 } : {});
    }
  }

  try {
    if (process.env.WATCHES) await many(Number(process.env.WATCHES));
    else {
      await againstUrlwatch('/plain');
      await many(10 * PAGES, await againstUrlwatch());
    }
  } finally {
    await nginx.stop();
  }
}
