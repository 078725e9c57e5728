import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { launchPlainChromium } from '../../support/browser/chromium.ts';
import { sitewake } from '../../support/command.ts';
import { site } from '../../support/http-client.ts';
import { scratch } from '../../support/scratch.ts';

async function serve(folder) {
  const running = sitewake(['serve', folder]);
  onTestFinished(() => void running.child.kill());
  await expect.poll(() => running.output.stdout).toContain('\n');
  const url = new URL(running.output.stdout);
  async function ask(path, headers = {}, method = 'GET') {
    const [reply] = await once(
      request({ host: url.hostname, port: url.port, path, headers, method }).end(),
      'response',
    );
    return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
  }
  const [setCookie] = (await ask(`/${url.search}`)).headers['set-cookie'];
  return { url, ask, setCookie, cookie: setCookie.split(';')[0], running: () => running };
}

test("a mirrored site's modules run, and its original paths resolve", async () => {
  const server = await site({
    '/app/': '<script type="module" src="main.js"></script><a href="list?page=2">2</a><a href="about">about</a>',
    '/app/main.js': `const get = async (path) => (await fetch(path)).text();
      document.title = (await get('/app/' + 'list?page=2')) + (await get('/app/' + 'about?fresh=1'));`,
    '/app/list?page=2': 'Second page, ',
    '/app/about': 'about us',
  });
  const folder = scratch();
  await sitewake(['mirror', server.url('/app/'), folder]);
  await server.stop();
  const { url } = await serve(folder);
  const browser = await launchPlainChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url.href);
  await page.waitForFunction('document.title === "Second page, about us"');
  expect(page.url()).not.toContain('token');
});

test('only a browser with the token, asking by a loopback name, is answered', async () => {
  const { ask, cookie, setCookie, url, running } = await serve(scratch({ 'index.html': 'copy' }));
  expect(setCookie).toMatch(/HttpOnly; SameSite=Strict/);
  expect(await ask('/', { cookie })).toMatchObject({
    status: 200,
    body: 'copy',
    headers: { 'content-type': 'text/html' },
  });
  const refused = [
    await ask('/'),
    await ask('/?sitewake-token=wrong'),
    await ask('/', { cookie: cookie.replace(/.$/, 'x') }),
    await ask(`/${url.search}`, { cookie, host: `other.test:${url.port}` }),
    await ask('/', { cookie }, 'POST'),
  ];
  expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403, 405]);
  running().child.kill('SIGINT');
  expect((await running()).status).toBe(0);
});

test('it gives ranges and lists folders, and nothing from outside the copy', async () => {
  const outer = scratch({ secret: 'x', 'copy/.sitewake/x': 'x', 'copy/d/<é> %.mp4': '0123456789' });
  symlinkSync(join(outer, 'secret'), join(outer, 'copy/link'));
  const { ask, cookie } = await serve(join(outer, 'copy'));
  expect((await ask('/d', { cookie })).headers.location).toBe('/d/');
  const [, href] = /href="\.(.*?)">&lt;é/.exec((await ask('/d/', { cookie })).body);
  expect(await ask(`/d${href}`, { cookie, range: 'bytes=2-4' })).toMatchObject({ status: 206, body: '234' });
  for (const path of ['/../secret', '/..%2fsecret', '/link', '/.sitewake/x', '/.sitewake/', '/%00', '/%']) {
    expect((await ask(path, { cookie })).status, path).toBe(404);
  }
});

test('a missing folder and a taken port are named', async () => {
  expect((await sitewake(['serve', 'nowhere'])).stderr).toContain('nowhere: there is no such file or folder');
  const { status, stderr } = await sitewake(['serve', '.', '--port', String((await site()).port)]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('another program uses it')]);
});
