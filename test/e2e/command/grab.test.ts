import { appendFileSync, copyFileSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openOwnFiles } from '../../../native-host/grab/own-files.ts';
import { parseProxyFile } from '../../../native-host/grab/proxy-file.ts';
import { stemOf } from '../../../native-host/grab/stem.ts';
import { launchPlainChromium } from '../../support/browser/chromium.ts';
import { SITEWAKE, sitewake, start } from '../../support/command.ts';
import { redirect, site } from '../../support/http-client.ts';
import { scratch } from '../../support/scratch.ts';

const picture = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="1"/>`;

function workplace(files = {}) {
  const [home, cwd] = [scratch(), scratch(files)];
  return {
    home,
    cwd,
    grab: (...args) => sitewake(['grab', ...args], { home, cwd }),
    files: () => readdirSync(cwd).sort(),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
  };
}

describe('stems', () => {
  test.each([
    ['http://www.site.test/inferno/old.index.html', 'index'],
    ['http://www.inner.site.test', 'site'],
    ['http://site.test/news/?page=2', 'news'],
    ['http://site.test/caf%C3%A9', 'café'],
    ['http://127.0.0.1/', 'webgrab'],
    ['http://localhost/', 'webgrab'],
  ])('%s gives %s', (url, stem) => expect(stemOf(new URL(url))).toBe(stem));

  test('no address leads out of the folder', () => {
    const name = fc.string({ unit: fc.constantFrom('.', '/', '\\', ':', '\0', 'a', ' ') });
    fc.assert(
      fc.property(name, (text) => {
        expect(stemOf(new URL(`http://site.test/${encodeURIComponent(text)}`))).toMatch(/^[^./\\:\0]+$/);
      }),
    );
  });
});

test('the page and its parts get numbered names, and other links lead to the live site', async () => {
  const server = await site({
    '/old.story.php': redirect('/now/page'),
    '/now/page': '<img src="a.svg"><img src="gone.png"><link rel=stylesheet href="s.css"><a href="next">on</a>',
    '/now/a.svg': picture(1),
    '/now/s.css': 'p { background: url(a.svg) }',
  });
  const { grab, files, read } = workplace();
  const { status, stdout, stderr } = await grab('-vv', server.url('/old.story.php', 'ann:hush@127.0.0.1'));
  expect([status, files()]).toEqual([1, ['story.html', 'story_1.svg', 'story_2.css']]);
  expect(read('story.html')).toContain(`<img src="story_1.svg"><img src="${server.url('/now/gone.png')}">`);
  expect(read('story.html')).toContain(`href="${server.url('/now/next')}"`);
  expect(read('story.html')).toMatch(new RegExp(`<!-- Fetched \\d{4}-\\S+Z from ${server.url('/now/page')} -->\n$`));
  expect(read('story_2.css')).toContain('story_1.svg');
  expect(stdout).toContain('gone.png: The server answered 404');
  expect(stderr).toMatch(/S GET \/now\/page[\s\S]*Fetched .*a\.svg/);
  expect(stdout + stderr + read('story.html')).not.toContain('hush');
});

test("a style sheet's imports do not wait for the page's scripts", async () => {
  const server = await site({
    '/page': '<script src="slow.js"></script><link rel=stylesheet href="a.css"><p>The tide tables for this week.',
    '/a.css': '@import "b.css";',
  });
  // The script answers only when the imported sheet has been asked for.
  const asked = new Promise((resolve) => {
    server.routes['/b.css'] = (_request, response) => resolve(response.end('p { color: teal }'));
  });
  server.routes['/slow.js'] = (_request, response) => asked.then(() => response.end('let tide;'));
  const { grab, files } = workplace();
  expect((await grab(server.url('/page'))).status).toBe(0);
  expect(files()).toEqual(['page.html', 'page_1.js', 'page_2.css', 'page_3.css']);
});

test('-r saves the bytes as served, under the stem of -o', async () => {
  const page = Buffer.from('<base href="/x/"><img src="a.png">\xe9', 'latin1');
  const server = await site({ '/a.htm': page });
  const { grab, cwd } = workplace();
  expect((await grab('-r', '-o', 'new/mine', server.url('/a.htm'))).status).toBe(0);
  expect(readFileSync(join(cwd, 'new/mine.htm'))).toEqual(page);
  expect(server.requests).toHaveLength(1);
});

test('saved pages work in a browser with the server stopped, as files and as one file', async () => {
  const server = await site({
    '/go': '<meta http-equiv="refresh" content="0; url=/page">',
    '/page': `<link rel=icon href=icon.svg><meta charset=utf-8><title>Grüße</title><link rel=stylesheet href=a.css>
      <img id=picture srcset="icon.svg 0.5x, wide.svg 1x"><iframe src=frame></iframe><script src=plain.js></script>
      <svg><use href="sprite.svg#box"/></svg><script type=importmap>{"imports":{"lib":"./two.js"}}</script>
      <script type=module src=one.js></script>`,
    '/icon.svg': picture(1) + ' '.repeat(2000),
    '/wide.svg': picture(7),
    '/sprite.svg':
      '<svg xmlns="http://www.w3.org/2000/svg"><symbol id="box"><rect width="9" height="9"/></symbol></svg>',
    '/a.css': '@import "b.css";',
    '/b.css': '@import "a.css"; img { color: rgb(1, 2, 3) }',
    '/frame': '<img src=wide.svg>',
    '/plain.js': 'window.plain = "é"',
    '/one.js':
      'import { two } from "lib"; import n from "./n.json" with { type: "json" }; export const one = n; window.modules = two()',
    '/n.json': '1',
    '/two.js': 'import { one } from "./one.js"; export const two = () => one + 1',
  });
  const { grab, cwd, files } = workplace();
  expect((await grab('--single-file', '-o', 'one.html', server.url('/go'))).status).toBe(0);
  expect(files()).toEqual(['one.html']);
  expect((await grab('-o', 'my page#1', server.url('/page'))).status).toBe(0);
  await server.stop();
  const alone = join(scratch(), 'one.html');
  copyFileSync(join(cwd, 'one.html'), alone);

  const browser = await launchPlainChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const looks = `[document.title, picture.naturalWidth, getComputedStyle(picture).color, plain,
    document.querySelector('use').getBBox().width]`;
  for (const file of [join(cwd, 'my page#1.html'), alone]) {
    await page.goto(pathToFileURL(file).href);
    expect(await page.evaluate(looks)).toEqual(['Grüße', 7, 'rgb(1, 2, 3)', 'é', 9]);
    expect(await page.frames()[1].evaluate('document.images[0].naturalWidth')).toBe(7);
  }
  expect(await page.evaluate('modules')).toBe(2);
});

describe('nothing is lost', () => {
  const story = () => ({
    '/a': '<h1>Story</h1><img src="1.svg"><img src="2.svg">',
    '/1.svg': picture(1),
    '/2.svg': picture(2),
  });

  test("grab replaces its own files, and never another's or an edited one", async () => {
    const server = await site(story());
    const { grab, files, read, cwd, home } = workplace({ 'a_1.svg': 'mine', 'b.html': 'mine' });
    await grab(server.url('/a'));
    expect(files()).toEqual(['a.html', 'a_1.svg', 'a_2.svg', 'a_3.svg', 'b.html']);
    server.routes['/a'] = '<h1>Sequel</h1><img src="2.svg">';
    expect((await grab(server.url('/a'))).status).toBe(0);
    expect([files().length, read('a_1.svg'), read('a_2.svg')]).toEqual([4, 'mine', picture(2)]);
    expect((await sitewake(['trash'], { home })).stdout).toContain(cwd);

    appendFileSync(join(cwd, 'a.html'), 'my note');
    for (const stem of ['a', 'b']) {
      const before = read(`${stem}.html`);
      const { status, stderr } = await grab('-o', stem, server.url('/a'));
      expect([status, read(`${stem}.html`)]).toEqual([2, before]);
      expect(stderr).toContain(`${stem}.html stays as it is`);
    }
  });

  test('an error, a challenge, Ctrl-C, a kill and a full disk leave the saved page', async () => {
    const server = await site(story());
    const { grab, files, read, home, cwd } = workplace();
    await grab(server.url('/a'));
    const state = () => files().map((name) => [name, read(name)]);
    const before = state();
    for (const page of [undefined, '<title>Just a moment...</title>']) {
      server.routes['/a'] = page;
      expect([(await grab(server.url('/a'))).status, state()]).toEqual([1, before]);
    }
    server.routes['/a'] = `<h1>Long</h1><img src="2.svg">${'word '.repeat(50_000)}`;
    for (const signal of ['SIGKILL', 'SIGINT'] as const) {
      const running = grab(server.url('/a'));
      server.routes['/2.svg'] = () => running.child.kill(signal);
      await running;
    }
    expect(state()).toEqual(before);

    server.routes['/2.svg'] = picture(2);
    const limited = ['-c', 'ulimit -f 100; exec "$@"', 'sh', process.execPath, SITEWAKE, 'grab', server.url('/a')];
    expect((await start('sh', limited, { home, cwd })).stderr).toContain('larger than this disk allows');
    expect(state()).toEqual(before);
  });

  test('a second grab to the same stem is turned away while the first runs', async () => {
    const held = [];
    const server = await site({ '/a': (_, response) => held.push(response) });
    const { grab, read } = workplace();
    const first = grab('-r', server.url('/a'));
    await expect.poll(() => held.length).toBe(1);
    expect((await grab('-r', server.url('/a'))).stderr).toContain('in use by another run');
    held[0].end('first');
    expect([(await first).status, read('a.html')]).toEqual([0, 'first']);
  });

  test('a record of version 1 is read, and a newer one is refused', async () => {
    const folder = scratch({ 'index.html': 'abc', 'index_1.png': 'edited' });
    utimesSync(join(folder, 'index.html'), 960379200, 960379200);
    const fixture = join(import.meta.dirname, '../../fixtures/formats/grab-1.json');
    const { stateOf } = await openOwnFiles(folder, fixture);
    expect(['index.html', 'index_1.png', 'index_2.png'].map(stateOf)).toEqual(['own', 'foreign', 'free']);
    writeFileSync(join(folder, 'newer'), readFileSync(fixture, 'utf8').replace('"version":1', '"version":2'));
    await expect(openOwnFiles(folder, join(folder, 'newer'))).rejects.toMatchObject({ code: 'too-new' });
  });
});

describe("webget's file", () => {
  test('a bare host name goes to it as HTTP, and gives the stem', async () => {
    const proxy = await site({ '*': '<p>Hello' });
    const { grab, files } = workplace({ config: `httpproxy 127.0.0.1:${proxy.port}` });
    expect((await grab('--config', 'config', 'www.inner.harbour.localhost')).status).toBe(0);
    expect(proxy.requests.map(({ url }) => url)).toEqual(['http://www.inner.harbour.localhost/']);
    expect(files()).toEqual(['config', 'harbour.html']);
  });

  test('it names the proxy, and the domains that do without', async () => {
    const direct = await site({ '/d.svg': picture(1) });
    const proxy = await site({ '*': `<img src="${direct.url('/d.svg')}">` });
    const { grab, files } = workplace({ config: `httpproxy 127.0.0.1:${proxy.port}\nnoproxydoms a.test;127.0.0.1` });
    const url = proxy.url('/page', 'localhost');
    expect((await grab('--config', 'config', url)).status).toBe(0);
    expect([proxy.requests.map((request) => request.url), direct.requests.length]).toEqual([[url], 1]);
    expect(files()).toEqual(['config', 'page.html', 'page_1.svg']);
  });

  test('it reads the same however it was typed, and a wrong key is named', () => {
    const [between, ending] = [fc.constantFrom(' ', '\t', '=', ' = '), fc.constantFrom('\n', ' \r\n\r\n', ' # why\n')];
    fc.assert(
      fc.property(between, ending, fc.constantFrom('p.test:81', 'tcp!p.test!81'), (gap, end, proxy) => {
        const text = `# mine${end}HttpProxy${gap}${proxy}${end} noproxy${gap}a.test, b.test${end}`;
        expect(parseProxyFile(text, 'f')).toEqual({ proxy: 'http://p.test:81/', noProxy: ['a.test', 'b.test'] });
      }),
    );
    expect(() => parseProxyFile('\nhttproxy p.test', 'f')).toThrow(
      'f, line 2: unknown key "httproxy". Did you mean "httpproxy"?',
    );
  });
});
