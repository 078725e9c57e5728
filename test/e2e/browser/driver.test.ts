import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { openBrowser } from '../../../native-host/browser/browser.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { browserLeftovers, readProc } from '../../support/browser/leftovers.ts';
import { start } from '../../support/command.ts';
import { need } from '../../support/prerequisites.js';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

need('chromium');
const browser = openBrowser();
const site = await startSite();
afterAll(() => Promise.all([browser.close(), site.stop()]));

/** What the page's script puts into `window.result`, once that is there. */
function resultOf(url: string, { options = {}, headers = {} } = {}) {
  return browser.driver(options)(url, headers, async (page) => {
    const result = await page.evaluate(async () => {
      while (!('result' in window)) await new Promise((done) => setTimeout(done, 5));
      return window.result;
    }, 'MAIN');
    return { result, requests: page.requests() };
  });
}

function serve(path: string, script: string, markup = '') {
  site.routes[path] = `<!doctype html>${markup}<script>window.result = (async () => { ${script} })()</script>`;
  return site.url(path);
}

const asked = (path: string) => site.requests.filter(({ url }) => url === path);

describe("Sitewake's client answers a page's requests", () => {
  test('with any method and body, through redirects, and with the cookies that the page got or set', async () => {
    site.routes['/enter'] = (_request, response) =>
      response.writeHead(302, { location: '/app', 'set-cookie': ['a=1; HttpOnly', 'b=2'] }).end();
    site.routes['/echo'] = async (request, response) =>
      response.end(`${request.method} ${await text(request)} ${request.headers.cookie}`);
    serve(
      '/app',
      `document.cookie = 'c=3';
      const worker = new Worker(URL.createObjectURL(new Blob(['fetch(origin + "/echo").then((r) => r.text()).then(postMessage)'])));
      const fromWorker = new Promise((done) => worker.onmessage = ({ data }) => done(data));
      return [location.pathname, document.cookie, await (await fetch('/echo', { method: 'PUT', body: 'grüß' })).text(), await fromWorker]`,
    );
    const cookies = [
      { name: 'b', value: 'old', domain: '127.0.0.1' },
      { name: 'seed', value: '0', domain: '127.0.0.1' },
    ];
    const { result } = await resultOf(site.url('/enter'), { options: { cookies } });
    expect(result).toEqual(['/app', 'b=2; c=3', 'PUT grüß a=1; b=2; c=3; seed=0', 'GET  a=1; b=2; c=3; seed=0']);
    expect(asked('/app')[0].headers['user-agent']).toContain('Sitewake');
  });

  test("with the caller's secrets for the page's origin alone", async () => {
    const other = await startSite({ '/lib.js': '' });
    onTestFinished(other.stop);
    const url = serve('/secret', `await fetch('/own')`, `<script src="${other.url('/lib.js')}"></script>`);
    await resultOf(url, { headers: { authorization: 'Bearer x', 'x-key': 'k' } });
    expect(asked('/own')[0].headers).toMatchObject({ authorization: 'Bearer x', 'x-key': 'k' });
    expect(Object.keys(other.requests[0].headers).filter((name) => /authorization|x-key/.test(name))).toEqual([]);
  });

  test('fetching a shared script once, data each time, and no pictures', async () => {
    Object.assign(site.routes, { '/shared.js': 'var shared = 1', '/data.json': '2' });
    const markup = '<img src="/photo.png"><script src="/shared.js"></script>';
    const urls = [1, 2, 3].map((n) =>
      serve(`/page${n}`, `return shared + await (await fetch('/data.json')).json()`, markup),
    );
    expect((await Promise.all(urls.map((url) => resultOf(url)))).map(({ result }) => result)).toEqual([3, 3, 3]);
    expect(['/shared.js', '/data.json', '/photo.png'].map((path) => asked(path).length)).toEqual([1, 3, 0]);
  });

  test('and those of its frames, which can be read', async () => {
    const other = await startSite({ '/': '<title>Inner</title>' });
    onTestFinished(other.stop);
    site.routes['/outer'] = `<iframe src="${other.url()}"></iframe>`;
    await browser.driver()(site.url('/outer'), {}, async (page) => {
      await expect.poll(() => page.loadState()).toBe('loaded');
      expect(await page.evaluateInFrames(() => document.title)).toEqual(['Inner']);
      expect(await page.evaluate((n) => n + 1, undefined, 1)).toBe(2);
    });
  });

  test('refusing a private address to a public page', async () => {
    // The public site is reached through a proxy on loopback, and the resolver is ours.
    const proxy = await startSite();
    onTestFinished(proxy.stop);
    const targets = [site.url('/private'), site.url('/private', 'intranet.test'), 'http://public.test/to-private'];
    proxy.routes['http://public.test/'] = (_request, response) =>
      response
        .setHeader('content-type', 'text/html')
        .end(
          `<script>result = Promise.allSettled(${JSON.stringify(targets)}.map((url) => fetch(url, { mode: 'no-cors' })))</script>`,
        );
    proxy.routes['http://public.test/to-private'] = (_request, response) =>
      response.writeHead(302, { location: site.url('/private') }).end();
    const lookUp = async (name) => [{ address: name === 'public.test' ? '203.0.113.5' : '127.0.0.1', family: 4 }];
    const options = { proxy: proxy.url(), resolve: lookUp };
    const { requests } = await resultOf('http://public.test/', { options });
    expect(requests.filter(({ failure }) => failure?.code === 'private-address')).toHaveLength(3);
    await expect(resultOf('http://public.test/to-private', { options })).rejects.toMatchObject({
      code: 'private-address',
    });
    expect([...site.requests, ...proxy.requests].filter(({ url }) => url.endsWith('/private'))).toEqual([]);
  });
});

test('nothing goes round the client: sockets, WebRTC, workers, prefetching, windows, downloads or files', async () => {
  let reached = 0;
  const tcp = createServer((socket) => {
    reached++;
    socket.destroy();
  });
  const udp = createSocket('udp4').on('message', () => reached++);
  await Promise.all([once(tcp.listen(0, '127.0.0.1'), 'listening'), once(udp.bind(0, '127.0.0.1'), 'listening')]);
  onTestFinished(() => {
    tcp.close();
    udp.close();
  });
  const [tcpAt, udpAt] = [tcp, udp].map((server) => `127.0.0.1:${server.address().port}`);
  const file = `file://${join(scratch({ 'note.txt': 'local' }), 'note.txt')}`;
  const url = serve(
    '/round',
    `open('http://${tcpAt}/');
    const socket = await new Promise((done) => new WebSocket('ws://${tcpAt}/').onclose = ({ code }) => done(code));
    const file = await fetch('${file}').then(() => 'read', () => 'refused');
    const frame = document.body.appendChild(document.createElement('iframe')).contentWindow;
    return [socket, file, 'serviceWorker' in navigator, typeof SharedWorker, typeof RTCPeerConnection, typeof frame.RTCPeerConnection]`,
    `<link rel="preconnect" href="http://${tcpAt}"><body>`,
  );
  expect((await resultOf(url)).result).toEqual([1006, 'refused', false, 'undefined', 'undefined', 'undefined']);

  // The isolated world still has WebRTC, which shows what a page would get if it found a way to it.
  const candidates = await browser.driver()(serve('/rtc', ''), {}, (page) =>
    page.evaluate(
      async (urls) => {
        const peer = new RTCPeerConnection({ iceServers: [{ urls, username: 'u', credential: 'c' }] });
        peer.createDataChannel('data');
        const found = [];
        await peer.setLocalDescription();
        await new Promise((done) => {
          peer.onicecandidate = ({ candidate }) => (candidate ? found.push(candidate.candidate) : done(0));
          peer.onicecandidateerror = done;
        });
        return found;
      },
      undefined,
      [`stun:${udpAt}`, `turn:${tcpAt}?transport=tcp`],
    ),
  );
  expect(candidates).toEqual([]);

  site.routes['/setup.zip'] = new Uint8Array([80, 75, 3, 4]);
  await expect(resultOf(site.url('/setup.zip'))).rejects.toMatchObject({ code: 'not-text' });
  await expect(resultOf(file)).rejects.toMatchObject({ code: 'bad-url' });
  site.routes['/to-file'] = (_request, response) => response.writeHead(302, { location: file }).end();
  await expect(resultOf(site.url('/to-file'))).rejects.toMatchObject({ code: 'bad-redirect' });
  expect(reached).toBe(0);
});

test('a page finds nothing that an earlier one stored, even as that was closed', async () => {
  const url = serve(
    '/store',
    `const found = [document.cookie, localStorage.length, sessionStorage.length, name, (await indexedDB.databases()).length, (await caches.keys()).length];
    const store = () => { document.cookie = 'id=1; max-age=99'; localStorage.id = sessionStorage.id = name = '1' };
    store();
    addEventListener('pagehide', store);
    await caches.open('cache');
    await new Promise((done) => indexedDB.open('db').onsuccess = done);
    return found`,
  );
  const results = await Promise.all(Array.from({ length: 2 * LIMITS.drawnAtOnce }, () => resultOf(url)));
  for (const { result } of results) expect(result).toEqual(['', 0, 0, '', 0, 0]);
});

test('a page that spins or eats memory fails alone, and dialogs hold up nothing', async () => {
  const { stuckScriptMs } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { stuckScriptMs }));
  const dialogs = serve(
    '/dialogs',
    `onbeforeunload = () => 'Stay'; alert(1); print(); return [confirm('Buy?'), prompt('Name?')]`,
  );
  const hungry = serve(
    '/hungry',
    'const kept = []; for (;;) { kept.push(new Uint8Array(5e7).fill(1)); await new Promise((done) => setTimeout(done)) }',
  );
  const [eaten, answered] = await Promise.allSettled([resultOf(hungry), resultOf(dialogs)]);
  expect(eaten).toMatchObject({ reason: { code: 'tab-closed', message: expect.stringContaining('memory') } });
  expect(answered).toMatchObject({ value: { result: [false, null] } });
  Object.assign(LIMITS, { stuckScriptMs: 1000 });
  await expect(resultOf(serve('/spin', 'for (;;);'))).rejects.toMatchObject({ code: 'too-slow' });
  Object.assign(LIMITS, { stuckScriptMs });
  expect((await resultOf(dialogs)).result).toEqual([false, null]);
});

test('the browser is sandboxed and unprivileged, ends with a killed run, and is swept up by the next', async () => {
  const script = join(scratch(), 'run.mts');
  writeFileSync(
    script,
    `import { openBrowser } from ${JSON.stringify(resolve('native-host/browser/browser.ts'))};
    await openBrowser().driver()(process.argv[2], {}, async () => {
      console.log('drawn');
      if (process.argv[3]) await new Promise(() => {});
    });`,
  );
  const { folder: temporary, processes, profiles } = browserLeftovers();
  const run = (...args: string[]) =>
    start(process.execPath, ['--import', 'tsx', script, serve('/plain', ''), ...args], {
      cwd: process.cwd(),
      env: { TMPDIR: temporary },
    });

  const killed = run('wait');
  await expect.poll(() => killed.output.stdout).toContain('drawn');
  const renderers = processes().filter((pid) => readProc(pid, 'cmdline').includes('--type=renderer'));
  expect(renderers).not.toEqual([]);
  for (const pid of renderers) expect(readProc(pid, 'status')).toMatch(/^Uid:\s+[1-9].*^Seccomp:\s+2/ms);
  killed.child.kill('SIGKILL');
  await expect.poll(processes).toEqual([]);
  const [left] = profiles();
  expect(existsSync(join(temporary, left))).toBe(true);

  expect(await run()).toMatchObject({ status: 0 });
  expect(profiles()).toEqual([]);
  await expect.poll(processes).toEqual([]);
});
