import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { need } from '../../support/prerequisites.js';
import { fill, framed, STORY, serveSignIn, shop } from '../../support/samples/drawn-pages.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
import { watchList } from '../../support/watch-list.ts';

need('chromium');
const [site, other] = await Promise.all([startSite(), startSite()]);
afterAll(() => Promise.all([site.stop(), other.stop()]));

const listOf = (paths: string[], rest = '') => paths.map((path) => `URL = ${site.url(path)}\n${rest}`).join('\n');
const NO_BROWSER = { SITEWAKE_BROWSER: '/nonexistent' };
const byPath = (watches, field: string) =>
  Object.fromEntries(watches.map((watch) => [new URL(watch.url).pathname, watch[field]]));

/** The stored baselines of a list. */
function baselines(store: string) {
  return readdirSync(join(store, 'watches')).map((name) => {
    const file = readFileSync(join(store, 'watches', name));
    const split = file.indexOf('\n') + 1;
    return file.toString('utf8', 0, split) + (split < file.length ? gunzipSync(file.subarray(split)) : '');
  });
}

test('what scripts draw is watched without being asked, however and whenever it comes', async () => {
  let word = 'free';
  site.routes['/data'] = (_, response) => response.end(`Berth nine is ${word}`);
  site.routes['/late.js'] = (_, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/javascript' }).end(fill('/data')), 300);
  site.routes['/own.js'] = fill('/data');
  site.routes['/sheet.css'] = '.off { display: none }';
  other.routes['/inner'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<p>Berth nine is ${word}`);
  const slot = `${STORY}<div id="slot"></div>`;
  const pages = {
    '/small-part': framed(slot, fill('/data')),
    '/late': framed(`${STORY}<p id="slot">Fetching the latest…</p>`, `setTimeout(() => { ${fill('/data')} }, 2500)`),
    '/sleeps': framed(
      slot,
      `const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
      (async () => {
        await sleep(300);
        await sleep(300);
        ${fill('/data')}
      })()`,
    ),
    '/retries': framed(
      slot,
      `let tries = 0;
      (function load() {
        fetch(++tries < 3 ? '/none' : '/data').then(async (reply) => reply.ok ? slot.append(await reply.text()) : setTimeout(load, 300));
      })()`,
    ),
    '/import': framed(slot, `import('/late.js')`),
    '/own-script': `${framed(`${STORY}<p id="slot">Ask us</p>`)}<script src="/own.js"></script>`,
    '/polls': framed(slot, `(function poll() { ${fill('/data')} setTimeout(poll, 200) })(); setInterval(() => {}, 50)`),
    '/xhr': framed(
      slot,
      `const xhr = new XMLHttpRequest(); xhr.open('GET', '/data'); xhr.onload = () => slot.append(xhr.response); xhr.send()`,
    ),
    '/shadow': framed(
      `${STORY}<berth-list></berth-list>`,
      `const slot = document.querySelector('berth-list').attachShadow({ mode: 'open' }); ${fill('/data')}`,
    ),
    '/frame': framed(slot, `slot.innerHTML = '<iframe src="${other.url('/inner')}"></iframe>'`),
    '/sheet': framed(
      `<link rel="stylesheet" href="/sheet.css">${slot}`,
      `fetch('/data').then((reply) => reply.text()).then((text) => slot.innerHTML = ['free', 'taken']
        .map((each) => '<p class="' + (text.endsWith(each) ? '' : 'off') + '">Berth nine is ' + each).join(''))`,
    ),
  };
  Object.assign(site.routes, pages);
  const { check } = watchList(listOf(Object.keys(pages)));
  const all = (value) => Object.fromEntries(Object.keys(pages).map((path) => [path, value]));
  expect(byPath((await check()).watches, 'status')).toEqual(all('new'));
  word = 'taken';
  expect(byPath((await check()).watches, 'summary')).toEqual(all(expect.stringContaining('taken')));
});

test('a plain page starts no browser, and a cookie banner is no reason to keep drawing', async () => {
  site.routes['/menu.js'] = `document.body.onclick = () => document.body.classList.toggle('open')`;
  site.routes['/plain'] = `${framed(`${STORY}<span id="anchor"></span><h2>Fees</h2>`)}<script src="/menu.js"></script>`;
  site.routes['/banner'] = framed(
    STORY,
    `document.body.insertAdjacentHTML('beforeend', '<div><p>We use cookies to count visits.</p><button>Fine</button></div>')`,
  );
  const plain = watchList(listOf(['/plain']));
  await plain.check();
  expect(baselines(plain.store).join()).toMatch(/"drawing":\{"way":"fetched","askAt":\d+\}/);

  const { check, store } = watchList(listOf(['/banner']));
  await check();
  expect(baselines(store).join()).toContain('"trial":"nothing-more"');
  const before = site.requests.length;
  expect((await check()).statuses).toEqual(['same']);
  expect(site.requests.length - before).toBe(1);
});

test('a page whose data cannot be loaded has failed, and its last good copy stays', async () => {
  const outage = (_, response) => response.writeHead(503).end();
  site.routes['/stock'] = outage;
  site.routes['/english'] = framed(`${STORY}<div id="slot"></div>`, fill('/stock'));
  site.routes['/finnish'] = framed('<div id="slot"></div>', fill('/stock', 'Jokin meni pieleen'));
  site.routes['/silent'] = framed('<div id="slot">Loading…</div>', fill('/stock', 'Loading…'));
  site.routes['/counter'] = framed(
    '<div id="slot"></div>',
    // The timer draws just after the failure, but was set before it.
    `let isDue; const timer = setInterval(() => isDue && (clearInterval(timer), slot.append('Open')), 5);
    fetch('/stock').then(() => (isDue = true))`,
  );
  const { check } = watchList(listOf(['/english', '/finnish', '/silent', '/counter']));
  const first = await check();
  expect(first.statuses).toEqual(['failed', 'failed', 'failed', 'new']);
  expect(first.watches[0].error).toMatch(/“Could not load the berths.”.*\/stock was answered with HTTP 503/);
  site.routes['/stock'] = 'Nine anchors';
  expect((await check()).statuses).toEqual(['new', 'new', 'new', 'same']);
  site.routes['/stock'] = outage;
  expect((await check()).statuses).toEqual(['failed', 'failed', 'failed', 'same']);
});

test('without a browser only an empty page fails, and drawing later reports what is pending and no more', async () => {
  site.routes['/tide'] = 'High water at noon';
  const page = (wind: string) => framed(`${STORY}<p>Wind: ${wind}</p><div id="slot"></div>`, fill('/tide'));
  Object.assign(site.routes, { '/still': page('calm'), '/moving': page('calm') });
  site.routes['/shell'] = framed('<div id="slot"></div>', fill('/tide'));
  const env: Record<string, string> = { ...NO_BROWSER };
  const { check } = watchList(listOf(['/still', '/moving', '/shell']), { env });
  const { watches } = await check();
  expect(watches.map(({ status }) => status)).toEqual(['new', 'new', 'failed']);
  expect(watches[0].note).toContain('Install Chromium');
  expect(watches[2].code).toBe('no-browser');

  delete env.SITEWAKE_BROWSER;
  site.routes['/moving'] = page('gale');
  const switched = await check();
  expect(switched.statuses).toEqual(['same', 'changed', 'new']);
  expect(switched.watches[1].summary).toMatch(/^(?!.*High water).*gale/);
  site.routes['/tide'] = 'High water at dusk';
  expect(Object.values(byPath((await check()).watches, 'summary'))).toEqual(
    Array(3).fill(expect.stringMatching(/noon.*dusk/)),
  );
});

test('a step waits for a router that changes the address before it draws', async () => {
  // Like the compiling of a module, an animation is no request or timer of the page.
  site.routes['/routed'] = `<main>Harbour guide <a href="/fees">Fees</a></main><script>
    document.querySelector('a').onclick = (event) => {
      event.preventDefault();
      history.pushState(null, '', '/fees');
      document.body.animate([], 400).onfinish = () => document.querySelector('main').replaceChildren('A night costs twelve pounds');
    };</script>`;
  const { check, store } = watchList(listOf(['/routed'], 'Step = click text=Fees\n'));
  expect((await check()).statuses).toEqual(['new']);
  expect(baselines(store).join()).toContain('<main>A night costs twelve pounds');
});

test('steps run before the page is read, fail by name, and never repeat a refused sign-in or store its password', async () => {
  site.routes['/shop'] = shop('free');
  const account = serveSignIn(site, '/account');
  const signIn = (password: string) =>
    `Step = fill [name=user] = skipper\nStep = fill #f2 = ${password}\nStep = click text=Sign in`;
  other.routes['/sign-in'] = '<form><input id="f2" type="password" oninput="fetch(`/typed`)"></form>';
  site.routes['/away'] = (_, response) => response.writeHead(302, { location: other.url('/sign-in') }).end();
  const list = (password: string) => `URL = ${site.url('/shop')}
Step = click #accept
Step = optional click #newsletter
Step = select [name="boat"] = Yacht
Step = fill input[name=postcode] = AB1 2CD
Step = press Enter
Step = wait #berths li
Step = click .more
Step = scroll

URL = ${site.url('/account')}\n${signIn(password)}

URL = ${site.url('/away')}\nStep = fill #f2 = ${password}\n`;
  const { check, store, home } = watchList(`${list('guess')}\nURL = ${site.url('/shop?2')}\nStep = click #gone`);
  const first = await check();
  expect(first.watches.map(({ code }) => code)).toEqual([undefined, 'sign-in-failed', 'step-failed', 'step-failed']);
  expect(first.watches[3].error).toBe('Step 1 (click #gone) found nothing on the page.');
  expect(first.watches[2].error).toContain('nothing was typed');
  expect(other.requests.map(({ url }) => url)).not.toContain('/typed');
  expect(baselines(store).join()).toContain('Yacht berths near AB1 2CD');

  site.routes['/shop'] = shop('taken');
  writeFileSync(join(home, 'url.list'), list('guess'));
  const second = await check();
  expect(second.watches[0].summary).toMatch(/free.*taken/);
  expect([second.watches[1].code, account.tries]).toEqual(['sign-in-failed', 1]);

  writeFileSync(join(home, 'url.list'), list(account.password));
  const third = await check();
  expect([third.statuses[1], account.tries]).toEqual(['new', 2]);
  expect(baselines(store).join()).toContain('Your balance');
  expect(baselines(store).join() + third.stdout + third.stderr).not.toContain('sesame');
});

test('pluck draws the targets that match nothing as fetched, after their steps', async () => {
  site.routes['/headline'] = 'Ferry sinks';
  site.routes['/news'] = framed('<h2>Static story</h2><p id="slot">Loading…</p>', fill('/headline'));
  site.routes['/broken'] = framed('<p id="slot"></p>', fill('/none'));
  site.routes['/finder'] = shop('free');
  const stanza = (name: string, path: string, rest: string) => `name ${name}\nurl ${site.url(path)}\n${rest}\n`;
  const home = scratch({
    c: [
      stanza('static', '/news?static', 'select h2'),
      stanza('drawn', '/news', 'select #slot'),
      stanza('whole', '/news?whole', ''),
      stanza('broken', '/broken', 'select #slot'),
      stanza('steps', '/finder', 'select #berths li\nstep fill [name=postcode] = AB1\nstep press Enter'),
    ].join('\n'),
  });
  const pluck = (...args: string[]) => sitewake(['pluck', '-c', 'c', '-s', 's', '-f', 'csv', ...args], { home });
  const { stdout, stderr, status } = await pluck();
  expect(status).toBe(1);
  expect(stderr).toMatch(/^[^\n]*broken: The page says “Could not load the berths.”[^\n]*\n$/);
  for (const text of ['Static story', 'Ferry sinks', 'Dinghy berths near AB1']) expect(stdout).toContain(text);
  expect(site.requests.filter(({ url }) => url === '/news?static')).toHaveLength(1);
  expect(readFileSync(join(home, 's/whole'), 'utf8')).toContain('Ferry sinks');
  expect((await pluck('--render', 'never', 'drawn')).stdout).toContain('Loading…');
});

test('a public page reaches no private address, by its scripts or by a redirect, in watch or in pluck', async () => {
  // This site stands in for the proxy, so the public address is never connected to.
  const publicUrl = (path: string) => `http://203.0.113.7${path}`;
  site.routes[publicUrl('/moved')] = (_, response) => response.writeHead(302, { location: other.url('/inside') }).end();
  site.routes[publicUrl('/app')] = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(framed('<p id="slot"></p>', fill(other.url('/inside'))));
  const paths = ['/moved', '/app'];
  const { check } = watchList(paths.map((path) => `URL = ${publicUrl(path)}\nProxy = ${site.url()}\n`).join('\n'));
  expect((await check()).watches.map(({ code }) => code)).toEqual(['private-address', 'draw-failed']);
  const home = scratch({
    c: paths.map((path) => `name ${path.slice(1)}\nurl ${publicUrl(path)}\nselect #slot\n`).join(''),
  });
  const { stderr } = await sitewake(['pluck', '-c', 'c', '--proxy', site.url()], { home });
  expect(stderr).toMatch(/moved: 127.0.0.1 is a private address/);
  expect([...site.requests, ...other.requests].filter(({ url }) => url.endsWith('/inside'))).toEqual([]);
});
