import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import htmldiff from 'node-htmldiff';
import { parse } from 'parse5';
import { compareSnapshots } from '../../shared/diff/compare.ts';
import { highlightPage } from '../../shared/diff/show/highlight.ts';
import { convertSnapshot } from '../../shared/formats/convert.ts';
import { SITEWAKE, start } from '../support/command.ts';
import { snapshot } from '../support/compare.ts';
import { LARGE_PAGES } from '../support/samples/large-pages.ts';
import { scratch } from '../support/scratch.ts';
import { startSite } from '../support/servers/site.ts';
import { DOCS } from './debian-docs.ts';
import { measured, race, report } from './measure.ts';

const read = (name: string) => readFileSync(join(DOCS.python, name), 'utf8');

/** A word changed in about every fortieth paragraph, and one paragraph added. */
function edited(html: string) {
  let seen = 0;
  return html
    .replace(/<p>(\w+) /g, (whole, word) => (++seen % 40 === 0 ? `<p>${word}ish ` : whole))
    .replace('</h1>', '</h1><p>This page has a new notice.</p>');
}

/** From bytes to the verdict, the changes and the highlighted page. */
function diffOf(before: string, after: string) {
  const [a, b] = [snapshot(before), snapshot(after)];
  return async () => highlightPage(await compareSnapshots(a, b));
}

async function againstParsing(what: string, before: string, after: string, runs: number) {
  const contenders = { ours: diffOf(before, after), parse5: () => [parse(before), parse(after)] };
  await race(contenders, 3);
  const times = await race(contenders, runs);
  report(`${what} (${times.ours.toFixed(0)} ms), against parse5 on both`, times.ours / times.parse5, '×', {
    atMost: 2,
  });
  return times.ours;
}

/** 10 MB, mostly changed, through both commands, with the summary, the JSON and the highlighted page. */
async function largeRewrites() {
  const site = await startSite();
  for (const [what, { type, extension, make }] of Object.entries(LARGE_PAGES)) {
    const [before, after] = [make(10_000_000, 1), make(10_000_000, 2)];
    const [older, newer] = [`old.${extension}`, `new.${extension}`];
    const cwd = scratch({ [older]: before, [newer]: after, 'url.list': `URL = ${site.url('/large')}` });
    const run = (...args: string[]) => measured(process.execPath, [SITEWAKE, ...args, '--json'], { cwd, home: cwd });
    const watch = (body: string) => {
      site.routes['/large'] = (_request, response) => response.writeHead(200, { 'content-type': type }).end(body);
      return run('watch', 'url.list');
    };
    // JSON and text are compared as the HTML that they are converted to, so that is what is parsed.
    const pages = await Promise.all([before, after].map((text) => convertSnapshot(snapshot(text, type), [])));
    const { parse5 } = await race({ parse5: () => pages.map(({ html }) => parse(html).mode) }, 1);
    await watch(before);
    const runs = { diff: await run('diff', older, newer, '-o', 'marked.html'), watch: await watch(after) };
    for (const [command, { ms, megabytes, stdout }] of Object.entries(runs)) {
      const result = JSON.parse(stdout);
      assert(result.changed === true || result.watches[0].status === 'changed');
      const label = `${command}, 10 MB mostly changed, ${what}`;
      report(`${label} (${ms.toFixed(0)} ms), against parse5`, ms / parse5, '×', { atMost: 5 });
      report(`${label}, peak memory`, megabytes, 'MB', { atMost: 600 });
    }
  }
  await site.stop();
}

export default async function bench() {
  const page = read('library/stdtypes.html');
  const ours = await againstParsing('stdtypes.html', page, edited(page), 21);
  await againstParsing('os.html, not tuned to', read('library/os.html'), edited(read('library/os.html')), 11);
  const peer = await race({ htmldiff: () => htmldiff(page, edited(page)) }, 1);
  report(`node-htmldiff (${peer.htmldiff.toFixed(0)} ms), against ours`, peer.htmldiff / ours, '×', { atLeast: 15 });
  const [same, copy] = [snapshot(page), snapshot(page)];
  report('identical bytes', (await race({ ours: () => compareSnapshots(same, copy) }, 9)).ours, 'ms');

  const rows = (count: number, odd = -1) =>
    `<table>${Array.from({ length: count }, (_, row) => `<tr><td>Seat<td>${row % 997 === odd ? 'Taken' : 'Free'}`).join('')}</table>`;
  const other = read('library/os.html');
  for (const [what, make] of Object.entries({
    'stdtypes.html': (times) => [page.repeat(times), edited(page.repeat(times))],
    'two unrelated pages': (times) => [page.repeat(times), other.repeat(times)],
    'identical rows, 5,000': (times) => [rows(5000 * times), rows(5000 * times + 1, 500)],
  })) {
    const [small, large] = [diffOf(...(make(1) as [string, string])), diffOf(...(make(10) as [string, string]))];
    const times = await race({ small, large });
    report(`${what} (${times.small.toFixed(0)} ms), then ten times the size`, times.large / times.small, '×', {
      atMost: 15,
    });
  }

  const cwd = scratch({ a: '<p>Open at nine', b: '<p>Open at ten', old: page, new: edited(page) });
  const node =
    (...args: string[]) =>
    () =>
      start(process.execPath, args, { cwd, home: cwd });
  const times = await race(
    {
      bare: node('-e', '0'),
      help: node(SITEWAKE, '--help'),
      small: node(SITEWAKE, 'diff', 'a', 'b'),
      large: node(SITEWAKE, 'diff', 'old', 'new'),
    },
    15,
  );
  report(`sitewake --help, against a bare Node start (${times.bare.toFixed(0)} ms)`, times.help / times.bare, '×', {
    atMost: 1.5,
  });
  report('a small sitewake diff, against a bare Node start', times.small / times.bare, '×', { atMost: 2.5 });
  report('sitewake diff on stdtypes.html, start-up included', times.large, 'ms');
  await largeRewrites();
}
