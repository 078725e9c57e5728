import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
import { watchList } from '../../support/watch-list.ts';

const site = await startSite();
afterAll(site.stop);
const { routes } = site;
const requestsFor = (path) => site.requests.filter(({ url }) => url === path);
const answer =
  (status, headers = {}, body = 'No') =>
  (_request, response) =>
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
const added = (file) => [...readFileSync(file, 'utf8').matchAll(/<ins [^>]*>(.*?)<\/ins>/g)].map(([, text]) => text);

describe.concurrent('sitewake watch', () => {
  test('without Email it writes the highlighted page and prints where', async () => {
    routes['/tide'] = '<h1>Tides</h1><p>High water at noon';
    const list = watchList(
      `Diff = webwiff\nHicolor = pink\n\nURL = ${site.url('/tide')}\nName = Tides\nPrefix = ../tide`,
    );
    expect(await list.start()).toMatchObject({ status: 0, stdout: 'Checked 1 page: 1 new.\n', stderr: '' });
    routes['/tide'] = '<h1>Tides</h1><p>High water at dusk';
    const { stdout } = await list.start();
    const [file] = stdout.match(/\/.*\.html/);
    expect(stdout).toContain('changed  Tides');
    expect(file).toBe(join(list.store, 'changes', basename(file)));
    expect(basename(file)).toMatch(/^tide-/);
    expect(added(file)).toEqual(['dusk']);
    expect(readFileSync(file, 'utf8')).toContain('#ffcccc');
    expect((await list.check()).watches).toEqual([{ name: 'Tides', url: site.url('/tide'), status: 'same' }]);
  });

  test('it finds url.list by itself, and asks only for what has changed', async () => {
    routes['/tagged'] = (request, response) =>
      answer(request.headers['if-none-match'] === '"1"' ? 304 : 200, { etag: '"1"' }, '<p>Calm')(request, response);
    const { home } = watchList(`URL = ${site.url('/tagged')}\nUserAgent = Harbour/1\nHeader = Accept-Language: de`);
    await sitewake(['watch'], { home });
    expect((await sitewake(['watch'], { home })).stdout).toContain('1 same');
    const headers = { 'if-none-match': '"1"', 'user-agent': 'Harbour/1', 'accept-language': 'de' };
    expect(requestsFor('/tagged')[1].headers).toMatchObject(headers);
    // A region that is named later is looked for, though the page is as it was.
    writeFileSync(join(home, 'url.list'), `URL = ${site.url('/tagged')}\nOnly = #gone`);
    expect(await sitewake(['watch'], { home })).toMatchObject({ status: 1, stderr: expect.stringContaining('#gone') });
  });

  test('a default password goes only to a site that asks for it, and is never shown', async () => {
    const right = `Basic ${btoa('ann:s3:cret')}`;
    routes['/members'] = (request, response) =>
      answer(
        request.headers.authorization === right ? 200 : 401,
        { 'www-authenticate': 'Basic' },
        '<p>Members',
      )(request, response);
    routes['/open'] = '<p>Open to all';
    const { statuses, stdout, stderr } = await watchList(`
      Auth = ann:s3:cret

      URL = ${site.url('/members')}

      URL = ${site.url('/open')}

      URL = ${site.url('/members')}
      Auth = none

      URL = ${site.url('/members', 'ann:s3%3Acret@127.0.0.1')}
      Auth = none`).check();
    expect(statuses).toEqual(['new', 'new', 'failed', 'new']);
    expect(requestsFor('/open')[0].headers.authorization).toBeUndefined();
    expect(stdout + stderr).not.toContain('cret');
  });

  test('regions, ignore words and conditions decide what counts', async () => {
    const page = (day, ad, price, stock, extra) =>
      `<p>Today is ${day}<p id=ad>PROMO ${ad}<p id=price>${price}<p id=stock>${stock}<ul>${extra}</ul>`;
    const cases = {
      'Only = #price': 'changed',
      'Only = #price\nBelow = 1000': 'changed',
      'Only = #price\nBelow = 900': 'same',
      'Only = #price\nAbove = 1.300,00': 'same',
      'Only = ul\nAdditionsOnly = yes': 'same',
      'Appears = in stock': 'changed',
      'Appears = stoc': 'same',
      'Disappears = SOLD OUT': 'changed',
      'Exclude = #price, #stock\nExclude = ul\nIgnore = days.ignore,lists\\ads.ignore': 'same',
      'Exclude = #price, #stock, ul\nIgnore = days.ignore': 'changed',
      'Ignore = days.ignore,lists/ads.ignore': 'changed',
    };
    routes['/shop'] = page('Monday', 'ropes', '1.299,00 €', 'Sold out', '<li>Oars<li>Sails');
    const sections = Object.keys(cases).map((keys) => `URL = ${site.url('/shop')}\n${keys}`);
    const list = watchList(sections.join('\n\n'), { files: { 'lists/ads.ignore': '\ufeffpromo \r\n\r\n' } });
    await list.check();
    routes['/shop'] = page('Tuesday', 'anchors', '949,00 €', 'In stock', '<li>Oars');
    const { statuses, watches } = await list.check();
    expect(statuses).toEqual(Object.values(cases));
    expect(added(watches.at(-1).page).join(' ')).toBe('949,00 In stock');
  });

  test('a page that flips back is not reported again, and other types are compared too', async () => {
    const paths = ['/flip', '/data.json', '/notes.txt', '/chart.png'];
    const list = watchList(`SkipSeen = yes\n\n${paths.map((path) => `URL = ${site.url(path)}`).join('\n\n')}`);
    const show = (word) => {
      const contents = [`<p>${word}`, JSON.stringify({ word }), word, new TextEncoder().encode(`\0${word}`)];
      Object.assign(routes, Object.fromEntries(paths.map((path, index) => [path, contents[index]])));
      return list.check();
    };
    await show('north');
    expect((await show('south')).statuses).toEqual(paths.map(() => 'changed'));
    expect((await show('north')).statuses).toEqual(paths.map(() => 'same'));
  });

  test('what is not the page fails at once and keeps the baseline', async () => {
    const elsewhere = await startSite({ '/': '<p>Parked domain' });
    routes['/login'] = '<title>Harbour</title><form><input name=user></form>';
    const obstacles = {
      'http-error': answer(500),
      'empty-page': '<script src=app.js></script><div id=root></div>',
      challenge: '<title>Just a moment...</title><p>Hold on',
      'signed-out': answer(302, { location: '/login' }),
      moved: answer(301, { location: elsewhere.url('/', 'localhost') }),
      'region-missing': '<p>All new layout',
      'too-deep': `<main>${'<div>'.repeat(100_000)}Deep`,
      'redirect-loop': (request, response) => answer(302, { location: request.url })(request, response),
      'cut-off': (_request, response) => {
        response.writeHead(200, { 'content-length': 500 }).write('<main>Ha', () => response.destroy());
      },
      timeout: () => undefined,
    };
    const codes = Object.keys(obstacles);
    const section = (code) => `URL = ${site.url(`/${code}`)}\nOnly = main`;
    const list = watchList(codes.map(section).join('\n\n'));
    const serve = (route) => {
      for (const code of codes) routes[`/${code}`] = route(code);
      writeFileSync(
        join(list.home, 'url.list'),
        `${codes.map(section).join('\n\n')}\n${route('timeout').call ? 'Timeout = 1' : ''}`,
      );
      return list.check();
    };
    await serve(() => '<main>Ferry at nine</main>');
    const failed = await serve((code) => obstacles[code]);
    expect(failed.status).toBe(1);
    expect(failed.watches.map(({ status, code }) => `${status} ${code}`)).toEqual(
      codes.map((code) => `failed ${code}`),
    );
    const { watches } = await serve(() => '<main>Ferry at ten</main>');
    expect(watches.map(({ page }) => added(page))).toEqual(codes.map(() => ['ten']));
    await elsewhere.stop();
  });

  test('Retry-After is honoured across runs, and Retry tries again within one', async () => {
    routes['/busy'] = answer(429, { 'retry-after': '3600' });
    routes['/shaky'] = (...exchange) => answer(requestsFor('/shaky').length < 3 ? 502 : 200)(...exchange);
    const list = watchList(`Retry = 2\n\nURL = ${site.url('/busy')}\n\nURL = ${site.url('/shaky')}`);
    expect((await list.check()).statuses).toEqual(['failed', 'new']);
    routes['/busy'] = '<p>Back';
    expect((await list.check()).watches[0].error).toMatch(/429.*tried again in/);
    expect(requestsFor('/busy')).toHaveLength(1);
    expect((await list.check('--retry')).statuses).toEqual(['new', 'same']);
  });

  test('--every goes on, takes up edits of the list, and ends on Ctrl-C', async ({ expect }) => {
    routes['/wind'] = '<p>Force 3';
    const list = watchList(`URL = ${site.url('/wind')}\nName = Wind`);
    const running = list.start('--every', '0.2s');
    await expect.poll(() => running.output.stdout).toContain('1 new');
    writeFileSync(join(list.home, 'url.list'), `URL = ${site.url('/wind')}\nName = Gale`);
    const rounds = requestsFor('/wind').length;
    await expect.poll(() => requestsFor('/wind').length).toBeGreaterThan(rounds + 1);
    routes['/wind'] = '<p>Force 8';
    await expect.poll(() => running.output.stdout).toContain('changed  Gale');
    running.child.kill('SIGINT');
    expect((await running).status).toBe(0);
  });

  test.for([
    ['URL = http://127.0.0.1/\nHicolour = blue', /url\.list, line 2: unknown key "Hicolour"\. Did you mean "Hicolor"/],
    ['\nURL = http://127.0.0.1/\nIgnore = mine.ignore', /line 2: there is no ignore file .*mine\.ignore/],
    ['# nothing', /names no page/],
    [undefined, /There is no url\.list here/],
  ])('a list that cannot be used exits 2 and says why: %j', async ([text, message]) => {
    const home = scratch(text ? { 'url.list': text } : {});
    expect(await sitewake(['watch'], { home })).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});
