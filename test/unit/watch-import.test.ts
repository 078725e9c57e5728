import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { JSDOM } from 'jsdom';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { HOUR } from '../../shared/text/duration.ts';
import { Trouble } from '../../shared/trouble.ts';
import { readImport } from '../../shared/watch/import/read-import.ts';
import { xpathToCss } from '../../shared/watch/import/xpath.ts';
import { watchSchema } from '../../shared/watch/watch.ts';
import { EXPORTS } from '../support/watch-exports.ts';

const at = (path) => `http://pier.test/${path}`;
const whole = (watch) => ({ watch, secrets: {}, losses: [] });
const losing = (loss) =>
  expect.objectContaining({
    watch: expect.objectContaining({ paused: true }),
    losses: [expect.stringContaining(loss)],
  });

test('urlwatch jobs keep their filters, and no command comes along', () => {
  const { watches, skipped } = readImport(EXPORTS['urls.yaml'], 'urls.yaml');
  const rules = { only: ['#times'], exclude: ['.ad'], ignoreWords: ['Last updated'] };
  expect(watches).toEqual([
    whole({ url: at('ferries'), name: 'Ferry timetable', tags: ['travel'], rules }),
    whole({
      url: at('berths'),
      name: 'Berths for rent',
      paused: true,
      rendered: true,
      rules: { only: ['div#list > ul:nth-of-type(2)'] },
    }),
    losing('runs a program'),
  ]);
  expect(watches[2]).toMatchObject({
    watch: { url: at('tides') },
    secrets: { login: { user: 'ann', password: 'secret' } },
  });
  expect(skipped).toEqual([{ name: 'Disk space', reason: expect.stringContaining('runs a command') }]);
});

test('Distill monitors keep their regions and interval, and a damaged one stops no other', () => {
  const { watches, skipped } = readImport(EXPORTS['distill.json'], 'distill.json');
  const rules = { only: ['.price'], exclude: ['del'] };
  expect(watches).toEqual([
    whole({ url: at('ropes'), name: 'Ropes', tags: ['shop'], intervalMs: 3 * HOUR, rendered: true, rules }),
    losing("//p[text()='Oak']"),
  ]);
  expect(skipped).toMatchObject([{ name: 'Broken' }]);
});

test('Update Scanner folders become tags', () => {
  const { watches } = readImport(EXPORTS['update-scanner.json'], 'backup.json');
  expect(watches).toEqual([
    whole({ url: at('notices'), name: 'Notices', intervalMs: 24 * HOUR, color: 'yellow', rules: { only: ['main'] } }),
    losing('all numbers'),
  ]);
  expect(watches[1].watch.tags).toEqual(['Club']);
});

test('changedetection.io backups are read in both layouts', () => {
  const rules = { only: ['main'], exclude: ['nav'], ignoreWords: ['Viewed'] };
  expect(readImport(EXPORTS['changedetection.zip'], 'backup.zip').watches).toEqual([
    whole({
      url: at('sails'),
      name: 'Sails',
      tags: ['shop'],
      intervalMs: 1.5 * HOUR,
      rules,
      conditions: { appears: ['In stock'] },
    }),
    losing('regular expression'),
  ]);
  const watching = {
    a: { url: at('sails'), title: 'Sails', tags: ['t'], paused: true, fetch_backend: 'html_webdriver' },
  };
  const older = strToU8(JSON.stringify({ watching, settings: { application: { tags: { t: { title: 'shop' } } } } }));
  for (const bytes of [older, zipSync({ 'url-watches.json': older })]) {
    expect(readImport(bytes, 'backup').watches).toEqual([
      whole({ url: at('sails'), name: 'Sails', tags: ['shop'], paused: true, rendered: true }),
    ]);
  }
});

test('bookmarks, plain lists and url.list are told apart by content', () => {
  const bookmarks = `<DL><DT><H3>Boats</H3><DL><DT><A HREF="${at('a')}">Oars</A><DT><A HREF="mailto:a@b.test">Ann</A></DL></DL>`;
  expect(readImport(strToU8(bookmarks), 'x')).toMatchObject({
    watches: [{ watch: { name: 'Oars', tags: ['Boats'] } }],
    skipped: [{ name: 'Ann' }],
  });
  expect(readImport(strToU8(`${at('?url=1')}\n${at('b')}\n${at('b')}`), 'x').watches).toHaveLength(2);
  const list = readImport(
    strToU8(`URL = ${at('a')}\nProgram = touch ran\n\nurl = ${at('b')}\nIgnore = mine.ignore`),
    'x',
  );
  expect(list).toMatchObject({ watches: [losing('Program'), losing('mine.ignore')], missingFiles: ['mine.ignore'] });
});

test('a file that is cut or spoilt anywhere gives valid watches or a message', () => {
  const spoilt = fc.tuple(fc.constantFrom(...Object.values(EXPORTS)), fc.nat(), fc.nat(255), fc.boolean());
  fc.assert(
    fc.property(spoilt, ([bytes, place, byte, cut]) => {
      const changed = cut ? bytes.slice(0, place % bytes.length) : bytes.with(place % bytes.length, byte);
      try {
        return readImport(changed, 'file').watches.every(({ watch }) => v.is(watchSchema, watch));
      } catch (error) {
        return error instanceof Trouble && error.message.startsWith('file');
      }
    }),
    { numRuns: 400 },
  );
});

test('a translated XPath finds what the XPath finds', () => {
  const row =
    '<p class="a b">1</p><div id=x class=ab><p>2</p><span title="a and b"><p class=a>3</p></span><p>4</p></div>';
  const { document } = new JSDOM(`<div>${row}</div>${row}`).window;
  const tests = [
    '',
    '[1]',
    '[2]',
    '[last()]',
    "[@id='x']",
    '[@class]',
    "[contains(@class,'a')]",
    "[@class='a'][1]",
    "[2][@class and @id='x']",
    "[@title='a and b']",
    "[contains(concat(' ', normalize-space(@class), ' '), ' a ')]",
  ];
  const step = fc.tuple(fc.constantFrom('/', '//'), fc.constantFrom('div', 'p', '*'), fc.constantFrom(...tests));
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 3 }), (steps) => {
      const path = `/html/body${steps.flat().join('')}`;
      const selector = xpathToCss(path);
      fc.pre(selector !== undefined);
      const found = document.evaluate(path, document, null, 7, null);
      const elements = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index).outerHTML);
      expect([...document.querySelectorAll(selector)].map(({ outerHTML }) => outerHTML)).toEqual(elements);
    }),
  );
});
