import { existsSync, rmSync, statSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchPlainChromium } from '../support/browser/chromium.ts';
import { SITEWAKE } from '../support/command.ts';
import { deadLinks, filesIn, linksTo } from '../support/mirror.ts';
import { prerenderedSite } from '../support/samples/app-sites.ts';
import { scratch } from '../support/scratch.ts';
import { startSite } from '../support/servers/site.ts';
import { DOCS } from './debian-docs.ts';
import { measured, median, race, report } from './measure.ts';
import { startNginx } from './nginx.ts';
import { plainScript } from './plain-script.ts';

type Server = Pick<Awaited<ReturnType<typeof startNginx>>, 'url'> & { env?: object; certFile?: string };

// The docs link to outside hosts. Whoever tried to follow would reach only this.
const wall = await startSite();
const WALLED = { http_proxy: wall.url(), https_proxy: wall.url(), no_proxy: '127.0.0.1,localhost' };

async function sitewake(server: Server, options: string[] = [], folder = scratch()) {
  const args = [SITEWAKE, 'mirror', server.url(), folder, '--json', ...options];
  const outcome = await measured(process.execPath, args, { env: { ...WALLED, ...server.env } });
  return { ...outcome, folder, summary: JSON.parse(outcome.stdout) };
}

/** Gives up after `seconds`, which then stand for the peer's time. */
async function peer(program: string, server: Server, options: string[] = [], seconds = 120) {
  const folder = scratch();
  const args =
    program === 'httrack'
      ? [server.url(), '-q', '-*', `+${new URL(server.url()).host}/*`]
      : ['-q', '-r', '-l', 'inf', '-np', '-p', '-k', '-E', '--domains=127.0.0.1,localhost', ...options, server.url()];
  if (server.certFile) args.unshift(`--ca-certificate=${server.certFile}`, '--no-ocsp');
  const outcome = await measured('timeout', ['-s', 'KILL', String(seconds), program, ...args], {
    cwd: folder,
    env: WALLED,
  });
  return { ...outcome, files: filesIn(folder).length, wasCut: outcome.ms >= seconds * 1000 };
}

async function atDefaults() {
  const server = await startNginx(DOCS.postgresql, { rttMs: 40 });
  const ours = await sitewake(server);
  const wget2 = await peer('wget2', server);
  report('PostgreSQL docs at 40 ms: sitewake', ours.ms / 1000, 's');
  report('  wget2 takes', wget2.ms / ours.ms, '×', { atLeast: 2.6 });
  report('  files that wget2 has more', wget2.files - filesIn(ours.folder).length, '', { atMost: 0 });
  // Both spend their time waiting, so they can run side by side.
  const slow = await Promise.all(['wget', 'httrack'].map((name) => peer(name, server, [], (10.5 * ours.ms) / 1000)));
  for (const [index, { ms, wasCut }] of slow.entries()) {
    report(`  ${['wget', 'HTTrack'][index]} takes${wasCut ? ' at least' : ''}`, ms / ours.ms, '×', { atLeast: 10 });
  }
  const stamps = () => filesIn(ours.folder).map((path) => statSync(join(ours.folder, path)).ctimeMs);
  const before = stamps();
  const update = await sitewake(server, [], ours.folder);
  report('  an unchanged update', update.ms / 1000, 's');
  report('    bytes downloaded', update.summary.bytes, '', { atMost: 0 });
  report('    files rewritten', stamps().filter((time, index) => time !== before[index]).length, '', { atMost: 0 });
  await server.stop();
}

async function atEqualConcurrency() {
  for (const http2 of [false, true]) {
    // wget2 loses files when nginx ends a connection after its usual 1,000 requests.
    const server = await startNginx(DOCS.postgresql, { rttMs: 40, http2, directives: 'keepalive_requests 10000;' });
    const ours = await sitewake(server, ['--connections', '16']);
    const wget2 = await peer(
      'wget2',
      server,
      http2 ? ['--max-threads=16', '--http2-request-window=1'] : ['--max-threads=16'],
    );
    if (wget2.files < ours.summary.downloaded - 10) throw new Error(`wget2 saved only ${wget2.files} files.`);
    report(`16 requests at once over HTTP/${http2 ? 2 : 1.1}, of wget2's time`, ours.ms / wget2.ms, '×', {
      atMost: 1,
    });
    await server.stop();
  }
}

/** `RUNS=1` is quicker. */
async function withNoDelay() {
  for (const [name, root] of Object.entries(DOCS)) {
    const server = await startNginx(root);
    const runs = [];
    for (let run = 0; run < Number(process.env.RUNS ?? 7); run++) {
      const first = await sitewake(server);
      const update = await sitewake(server, [], first.folder);
      if (first.summary.drawn > 0) throw new Error(`The ${name} docs were drawn in a browser.`);
      if (update.summary.bytes > 0) throw new Error(`An update of the ${name} docs downloaded something.`);
      const plain = await sitewake(server, ['--render', 'never']);
      const wget2 = await peer('wget2', server);
      runs.push({ first, update, plain, wget2, wget: name === 'python' && (await peer('wget', server)) });
      for (const { folder } of [first, plain]) rmSync(folder, { recursive: true });
    }
    await server.stop();
    const ms = (what: string) => median(runs.map((run) => run[what].ms));
    report(`${name} docs with no delay: sitewake`, ms('first') / 1000, 's');
    report("  of wget2's time", ms('first') / ms('wget2'), '×', { atMost: 3 });
    if (name === 'python') report("  of wget's time", ms('first') / ms('wget'), '×', { atMost: 0.333 });
    report('  of its time with --render never', ms('first') / ms('plain'), '×', { atMost: 1.1 });
    report('  an unchanged update, of that time', ms('update') / ms('first'), '×', { atMost: 0.4 });
  }
}

async function wholeCopies() {
  const browser = await launchPlainChromium();
  const tab = await browser.newPage();
  for (const [name, root] of Object.entries(DOCS)) {
    const server = await startNginx(root);
    const { folder, summary } = await sitewake(server);
    await server.stop();
    const inOriginal = ({ item }) =>
      existsSync(join(root, decodeURIComponent(new URL(item).pathname).replace(/\/$/, '/index.html')));
    const missing = [...summary.failed, ...summary.skipped].filter(inOriginal);
    report(`${name} docs: missing files and dead local links`, missing.length + deadLinks(folder).length, '', {
      atMost: 0,
    });
    if (name !== 'python') continue;
    await tab.goto(pathToFileURL(join(folder, 'library/os.html')).href);
    await tab.locator('input[name=q]:visible').first().fill('namedtuple');
    await tab.keyboard.press('Enter');
    await tab.locator('ul.search a').first().click();
    await tab.waitForURL(/^file:.*collections\.html/);
    report('  matches on the page that its search leads to', await tab.getByText('namedtuple').count(), '', {
      atLeast: 1,
    });
  }
  await browser.close();
}

async function memory() {
  const PAGES = 100_000;
  const address = (number: number) => `/part-${number % 100}/article-number-${number}.html`;
  const menu = linksTo(...Array.from({ length: 10 }, (_, n) => address(n)), 'https://elsewhere.test/');
  const server = createServer((request, response) => {
    const number = Number(/(\d+)\.html/.exec(request.url)?.[1] ?? 0);
    const onward = Array.from({ length: 10 }, (_, n) => address((number * 10 + n) % PAGES));
    const html = `<title>${number}</title>${menu}<p>${'Some words. '.repeat(200)}${linksTo(...onward, address((number * 7919) % PAGES))}`;
    response.writeHead(200, { 'content-type': 'text/html', etag: `"${number}"` }).end(html);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const many = await sitewake({ url: () => `http://127.0.0.1:${server.address().port}/` });
  server.close();
  rmSync(many.folder, { recursive: true });
  if (many.summary.downloaded < PAGES) throw new Error(`Only ${many.summary.downloaded} pages were saved.`);
  report('100,000 pages', many.ms / 1000, 's');
  report('  peak memory', many.megabytes, 'MB', { atMost: 300 });

  const root = scratch({ 'index.html': linksTo('large.bin'), 'large.bin': '' });
  truncateSync(join(root, 'large.bin'), 2 * 1024 ** 3);
  const nginx = await startNginx(root);
  const large = await sitewake(nginx);
  await nginx.stop();
  report('a file of 2 GB', statSync(join(large.folder, 'large.bin')).size / 1024 ** 2 / (large.ms / 1000), 'MB/s');
  report('  peak memory', large.megabytes, 'MB', { atMost: 300 });
  rmSync(large.folder, { recursive: true });
}

/** `PAGES=50` is quicker. */
async function prerendered() {
  const pages = Number(process.env.PAGES ?? 500);
  const routes = prerenderedSite(pages, { search: false });
  const server = await startSite(routes);
  const urls = Object.keys(routes).flatMap((path) => (path.includes('.') ? [] : server.url(path)));
  const ours = await sitewake(server);
  const saved = new Set(filesIn(ours.folder));
  const wget2 = await peer('wget2', server);
  const { script } = await race({ script: () => plainScript(urls, 'About', 4 * ours.ms) }, 1);
  await server.stop();
  report(`a prerendered site of ${pages} pages, with a router: sitewake`, ours.ms / 1000, 's');
  report('  pages drawn', ours.summary.drawn, '');
  report("  pages, scripts and router's files that the copy lacks", Object.keys(routes).length - saved.size, '', {
    atMost: 0,
  });
  report('  a plain Puppeteer script takes, to visit them, at least', script / ours.ms, '×', { atLeast: 3 });
  report("  of wget2's time", ours.ms / wget2.ms, '×');
  report('  files that wget2 lacks', saved.size - wget2.files, '');
}

const PARTS = { atDefaults, atEqualConcurrency, withNoDelay, wholeCopies, prerendered, memory };

/** `PART=memory` runs one part. */
export default async function bench() {
  for (const [name, part] of Object.entries(PARTS)) if (name === (process.env.PART ?? name)) await part();
  report('requests for outside hosts', wall.requests.length, '', { atMost: 0 });
  await wall.stop();
}
