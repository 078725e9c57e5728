import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SITEWAKE } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { DOCS } from './debian-docs.ts';
import { measured, median, report } from './measure.ts';
import { startNginx } from './nginx.ts';

const PAGES = 1000;
const ROUNDS = 3;
const KINDS = { new: 'first run', same: 'unchanged', changed: 'a tenth changed' };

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

  function theirs(folder: string, method: string) {
    const home = scratch({
      'urls.yaml': urls(PAGES, folder)
        .map((url) => `url: ${url}\nfilter:\n  - html2text: ${method}\n`)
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

  /** Gives our median time for each kind of run. */
  async function againstUrlwatch(folder = '') {
    const pages = `1,000 pages ${folder ? 'sent in full each time' : 'with ETags'}`;
    const sitewake = ours(PAGES, folder);
    const [library, stripping] = [theirs(folder, 'pyhtml2text'), theirs(folder, 're')];
    const times = {};
    for (const [status, kind] of Object.entries(KINDS)) {
      const changed = status === 'changed' ? PAGES / 10 : 0;
      const runs = [[], [], []];
      for (let round = 0; round < (status === 'new' ? 1 : ROUNDS); round++) {
        if (changed) changeATenth();
        runs[0].push((await sitewake(status, changed || PAGES)).ms);
        runs[1].push((await library(changed)).ms);
        runs[2].push((await stripping(changed)).ms);
      }
      const [own, withLibrary, withStripping] = runs.map(median);
      times[status] = own;
      report(`${pages}, ${kind}`, own, 'ms');
      report(
        '  times faster than urlwatch with html2text',
        withLibrary / own,
        '×',
        status === 'new' ? {} : { atLeast: 4 },
      );
      report(
        '  times faster than urlwatch that only strips tags',
        withStripping / own,
        '×',
        status === 'same' ? {} : { atLeast: 3 },
      );
    }
    return times;
  }

  async function many(amount: number, thousand?: Record<string, number>) {
    const sitewake = ours(amount);
    for (const [status, kind] of Object.entries(KINDS)) {
      if (status === 'changed') changeATenth();
      const { ms, megabytes } = await sitewake(status, status === 'changed' ? amount / 10 : amount);
      report(`${amount.toLocaleString('en')} pages, ${kind}`, ms, 'ms');
      if (thousand && status !== 'new') report('  times the time of 1,000', ms / thousand[status], '×', { atMost: 12 });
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
