import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CopySearch } from '../../native-host/search/copy-search.ts';
import { SITEWAKE } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { DOCS } from './debian-docs.ts';
import { measured, median, report } from './measure.ts';
import { startNginx } from './nginx.ts';

const PAGES = 10_000;
const QUERIES = [
  'the',
  'a',
  'con',
  'vacuum',
  'create index',
  'write ahead log',
  'pg_dump',
  'to be or not',
  'nosuchword',
  '設定',
  'ディレクティブ',
];

/** The real pages of PostgreSQL's manual and of Apache's in Japanese, over and over, each round with words of its own. */
function largeSite() {
  const pagesIn = (folder: string) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.html'))
      .map((name) => readFileSync(join(folder, name), 'utf8').replace(/<link[^>]*>| (?:href|src)="[^"]*"/g, ''));
  const pages = [...pagesIn(DOCS.postgresql), ...pagesIn(join(DOCS.apache, 'ja'))];
  const root = scratch();
  mkdirSync(join(root, 'p'));
  const links = Array.from({ length: PAGES - 1 }, (_, n) => {
    writeFileSync(join(root, `p/${n}.html`), `${pages[n % pages.length]}<p>Round${n.toString(36)}x</p>`);
    return `<a href="p/${n}.html">${n}</a>`;
  });
  writeFileSync(join(root, 'index.html'), links.join('\n'));
  return root;
}

export default async function () {
  const root = largeSite();
  const [nginx, folder] = [await startNginx(root), scratch()];
  const run = (...args: string[]) => measured(process.execPath, [SITEWAKE, ...args]);
  await run('mirror', nginx.url(), folder);
  const first = await run('search', folder, 'vacuum', '--json');
  report('pages in the copy', JSON.parse(first.stdout).pages, 'pages', { atLeast: PAGES });
  report('the first search, which reads them all', first.ms, 'ms');
  report('  its memory', first.megabytes, 'MB');
  report('a later search, as a command', (await run('search', folder, 'vacuum')).ms, 'ms');
  writeFileSync(join(root, 'p/7.html'), '<p>Rewritten');
  await run('mirror', nginx.url(), folder);
  await nginx.stop();
  report('  after an update of one page', (await run('search', folder, 'rewritten')).ms, 'ms');

  const copy = new CopySearch(folder);
  await copy.search('');
  const times = [];
  for (const query of QUERIES) {
    const runs = [];
    for (let turn = 0; turn < 5; turn++) {
      const began = performance.now();
      await copy.search(query);
      runs.push(performance.now() - began);
    }
    times.push(median(runs));
  }
  report(`once loaded, the median of ${QUERIES.length} queries`, median(times), 'ms');
  const slowest = Math.max(...times);
  report(`  the slowest, "${QUERIES[times.indexOf(slowest)]}"`, slowest, 'ms', { atMost: 100 });
}
