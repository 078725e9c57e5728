import { readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CopySearch } from '../../../native-host/search/copy-search.ts';
import { fold } from '../../../shared/search/terms.ts';
import { scratch } from '../../support/scratch.ts';

const pathsOf = async (copy: CopySearch, query: string) =>
  (await copy.search(query, 100)).results.map(({ path }) => path);
const marked = ({ snippet }) => snippet.map(({ text, isMatch }) => (isMatch ? `[${text}]` : text)).join('');

test.each([
  ['Das Café öffnet', 'CAFE offnet', 'Das [Café] [öffnet]'],
  ['İSTANBUL ve ΟΔΟΣ', 'istanbul οδός', '[İSTANBUL] ve [ΟΔΟΣ]'],
  ['Yapılandırma in Łódź', 'yapilandirma lodz', '[Yapılandırma] in [Łódź]'],
  ['Ёлка в порту', 'елка', '[Ёлка] в порту'],
  ['Harbour&shy;master <b>F</b>erry', 'harbourmaster ferry', '[Harbourmaster] [Ferry]'],
  ['<a href=a>Home</a><a href=b>Prices</a> <i hidden>1</i>List', 'prices list', 'Home [Prices] [List]'],
  ['Run pg_dump nightly', 'dump', 'Run pg_[dump] nightly'],
  ['One decorator', 'decorators', 'One [decorator]'],
  ['港口的渡轮时刻表已经更新。', '时刻表', '港口的渡轮[时刻表]已经更新。'],
  ['港口的渡轮', '轮', '港口的渡[轮]'],
  ['ＵＲＬをApacheサーバーで設定します', 'apache サーバー url', '[ＵＲＬ]を[Apache][サーバー]で設定します'],
  ['ตารางเรือข้ามฟากวันนี้', 'เรือข้ามฟาก', 'ตาราง[เรือข้ามฟาก]วันนี้'],
  ['서버를 설정합니다', '서버', '[서버]를 설정합니다'],
  ['नई दिल्ली का मौसम', 'दिल्ली', 'नई [दिल्ली] का मौसम'],
  ['مَرْحَبًا بكم', 'مرحبا', '[مرحبا] بكم'],
])('"%s" is found by "%s"', async (text, query, snippet) => {
  const copy = new CopySearch(scratch({ 'a.html': `<p>${text}`, 'b.html': '<p>Other 時間 words' }));
  expect((await copy.search(query)).results.map(marked)).toEqual([snippet]);
});

test('a title outranks a heading, text and links, and menus, scripts and files outside do not count', async () => {
  const page = (title: string, body: string) =>
    `<title>${title}</title><nav><nav>Fees</nav>Tides</nav><main>${body} <p>About the harbour</main><footer>Call 5550199</footer>`;
  const folder = scratch({
    'link.html': page('Links', '<a href=x>Tides</a>'),
    'text.html': page('Text', '<p>The tides turn'),
    'heading.html': page('Heading', '<h2>Tides</h2>'),
    'title.html': page('Tides', '<p>Tides'),
    'script.html': page('Script', '<script>tides()</script><style>.tides{}</style><template>tides</template>'),
    'apart.html': page('Apart', '<p>Water is cold, and prices are high'),
    'row.html': page('Row', '<p>Prices are cold at high water too'),
  });
  symlinkSync(join(scratch({ 'secret.html': '<p>Tides' }), 'secret.html'), join(folder, 'outside.html'));
  const copy = new CopySearch(folder);
  expect(await pathsOf(copy, 'tides')).toEqual(['title.html', 'heading.html', 'text.html', 'link.html']);
  expect(await pathsOf(copy, 'high water')).toEqual(['row.html', 'apart.html']);
  expect(await pathsOf(copy, '5550199')).toHaveLength(7);
  expect(await pathsOf(copy, '555')).toEqual([]);
});

const MENU = '<a href=a>Home</a> | <a href=b>Tides</a> | <a href=c>Contact</a>';
test.each([
  `<header>${MENU}</header><p>The tides turn`,
  `<div class="has-sidebar"><div id="leftNav"><div>${MENU}</div></div><p>The tides turn</div>`,
  `<p>The tides turn</p><aside><ul><li>${MENU}</ul></aside>`,
  `<a href=#m>Skip</a> Harbour <button>Search</button> <button>Dark theme</button><div role=main>The tides turn</div>`,
  `<main><ol class=breadcrumbs><li>${MENU}</ol><div class=menu>The tides turn</div></main>`,
])('a passage leaves out the menu of %s', async (html) => {
  const copy = new CopySearch(scratch({ 'a.html': html }));
  expect((await copy.search('tides')).results.map(marked)).toEqual(['The [tides] turn']);
});

test('folding keeps the length of any text, and no query throws', async () => {
  const copy = new CopySearch(scratch({ 'a.html': '<p>(a+b)* 東京' }));
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: 'binary' }), fc.string(), async (text, signs) => {
      expect(fold(text)).toHaveLength(text.length);
      expect((await copy.search(text + signs)).pages).toBe(1);
    }),
  );
});

test('through any edits, and any damage to its file, the index finds just the pages that hold a word', async () => {
  const words = ['ebb', 'flood', 'quay', '灯台', 'buoy'];
  const edit = fc.record({
    page: fc.nat(5),
    text: fc.option(fc.subarray(words)),
    damage: fc.option(fc.nat(), { freq: 2 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 4, maxLength: 10 }), async (edits) => {
      const folder = scratch();
      const index = join(folder, '.sitewake/search/index');
      const pages = new Map<string, string[]>();
      for (const [turn, { page, text, damage }] of edits.entries()) {
        const file = join(folder, `${page}.html`);
        pages.set(`${page}.html`, text ?? []);
        if (text) {
          writeFileSync(file, text.join(' '));
          utimesSync(file, turn, turn);
        } else rmSync(file, { force: true });
        if (damage !== null && statSync(index, { throwIfNoEntry: false })) {
          const bytes = readFileSync(index);
          bytes[damage % bytes.length] ^= 1;
          writeFileSync(index, damage % 2 ? bytes : bytes.subarray(0, 1 + (damage % bytes.length)));
        }
        const copy = new CopySearch(folder);
        for (const word of words) {
          const holders = [...pages].flatMap(([path, text]) => (text.includes(word) ? path : []));
          expect((await pathsOf(copy, word)).sort()).toEqual(holders.sort());
        }
      }
    }),
    { numRuns: 20 },
  );
});
