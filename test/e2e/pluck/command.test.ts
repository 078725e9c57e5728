import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseFeed } from 'feedsmith';
import { expect, onTestFinished, test } from 'vitest';
import { SITEWAKE, sitewake, start } from '../../support/command.ts';
import { redirect, site } from '../../support/http-client.ts';
import { scratch } from '../../support/scratch.ts';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';

const headlines = (...titles: string[]) =>
  titles.map((title) => `<h2>${title}</h2>\n<p>More <a href="story/${title.length}.html">here</a>`).join('\n');
const HEADLINE = `${String.raw`regex <H2>(.+?)<\/H2>.*?<A HREF=\"([^\"]+)\"`}\nfields title:url\n`;
const stanza = (name: string, url: string, rest = HEADLINE) => `name ${name}\nurl ${url}\n${rest}\n`;

/** A home with these files, and the command run in it on the configuration `c` and the store `s`. */
function desk(files: Record<string, string | Uint8Array>) {
  const home = scratch(files);
  const own = ['pluck', '-c', 'c', '-s', 's', ...('t' in files ? ['-t', 't'] : [])];
  return { home, own, pluck: (...args: string[]) => sitewake([...own, ...args], { home }) };
}

test("the manual's examples run from the default places", async () => {
  const web = await site({
    '/US/': headlines('Ferry &amp; bus fares rise for the first time in nine years', 'Storm'),
    '/comics/dilbert/': '<IMG SRC="/comics/dilbert/archive/images/d1.gif" ALT="Today">',
    '/quotes': ['41 1/4', '+1/2', '2,100'].map((cell) => `<td nowrap align=right><b>${cell}</b></td>`).join(''),
    '/review': '<p>This week in the review',
  });
  const home = scratch({
    '.config/sitewake/webpluck.conf': String.raw`
name cnn-us url ${web.url('/US/')} regex <H2>([^\<]+)<\/H2>.*?<A HREF=\"([^\"]+)\" fields title:url
name dilbert url ${web.url('/comics/dilbert/')} regex SRC=\"?([^>]?\/comics\/dilbert\/archive.*?\.gif)\"?\s+ fields url
name netscape-stock url ${web.url('/quotes?symbols=NSCP&;detailed=f')} regex <td nowrap align=right>(.*?)</td> fields value
name web-review url ${web.url('/review')}`,
    '.config/sitewake/template.html': `<i><pluck name=cnn-us limit=1>_updated_</pluck></i>
<pluck name=cnn-us limit=5 size=40><li><a href="url">title</a>
</pluck><pluck name=dilbert><img src="url"></pluck>
<pluck name=netscape-stock item=1>value</pluck>, <pluck name=netscape-stock item=3>value</pluck>
<pluck name=web-review if_changed=72>Web Review</pluck>`,
  });
  const first = await sitewake(['pluck'], { home });
  expect([first.status, first.stderr]).toEqual([0, '']);
  expect(first.stdout.replace(/\d{4}-\d\d-\d\d \d\d:\d\d/, 'TIME')).toBe(`<i>TIME</i>
<li><a href="${web.url('/US/story/59.html')}">Ferry &amp; bus fares rise for the first tim</a>
<li><a href="${web.url('/US/story/5.html')}">Storm</a>
<img src="${web.url('/comics/dilbert/archive/images/d1.gif')}">
41 1/4, 2,100
Web Review`);
  expect(readdirSync(join(home, '.local/share/sitewake/pluck'))).toContain('cnn-us');

  Object.assign(web.routes, { '/US/': headlines('Calm'), '/quotes': '<td nowrap align=right>9</td>' });
  const named = await sitewake(['pluck', 'cnn-us'], { home });
  expect(named.stdout).toMatch(/Calm.*41 1\/4/s);
  expect(web.requests).toHaveLength(5);
});

test('-1 only fetches, and -2 only renders', async () => {
  const web = await site({ '/': headlines('One') });
  const { pluck } = desk({ c: stanza('n', web.url()), t: '<pluck name=n>title</pluck>' });
  expect(await pluck('--stage1')).toEqual({ status: 0, stdout: '', stderr: '' });
  expect([(await pluck('-2')).stdout, web.requests.length]).toEqual(['One', 1]);
  expect((await pluck('-1', '-2')).status).toBe(2);
  expect((await pluck('m')).stderr).toContain('Did you mean "n"?');
});

test('a whole page is updated by a change of its text, and not by noise or a 304', async () => {
  let [body, etag] = ['<p>Open<p>Posted 2 hours ago', '"1"'];
  const web = await site({
    '/': (request, response) =>
      response
        .writeHead(request.headers['if-none-match'] === etag ? 304 : 200, { etag, 'content-type': 'text/html' })
        .end(body),
  });
  const { pluck } = desk({ c: stanza('n', web.url(), '') });
  const check = async () => JSON.parse((await pluck('--json')).stdout).targets[0];
  const { updated } = await check();
  expect(await check()).toMatchObject({ updated, items: [{ url: web.url() }] });
  expect(web.requests[1].headers['if-none-match']).toBe('"1"');
  [body, etag] = ['<p class=b>Open<p>Posted 3 hours ago', '"2"'];
  expect((await check()).updated).toBe(updated);
  [body, etag] = [body.replace('Open', 'Closed'), '"3"'];
  const changed = await check();
  expect([changed.updated > updated, changed.items[0].summary]).toEqual([true, 'Closed']);
});

test('a failing target keeps its last items and says why, and the others go on', async () => {
  const failures = {
    down: [(_, response) => response.writeHead(503).end(headlines('Error')), 'HTTP 503'],
    cut: [
      (_, response) =>
        response.writeHead(200, { 'content-length': 999 }).write(headlines('Half'), () => response.destroy()),
      'cut off',
    ],
    wall: [`<title>Sign in</title>${headlines('Account')}<form><input type=password></form>`, 'sign in'],
    redesigned: ['<h3>One</h3>', 'line \\d+\\): The regex no longer matches'],
    runaway: [`${'<h2></h2>'.repeat(30_000)}x`, 'took too long'],
    fine: [headlines('Two')],
  };
  const names = Object.keys(failures);
  const web = await site({ '*': headlines('One') });
  const odd = [stanza('perl', web.url(), 'regex a\\Kb'), stanza('hole', web.url().replace('http', 'gopher'))];
  const { pluck } = desk({
    c: `${names.map((name) => stanza(name, web.url(`/${name}`))).join('')}${odd.join('')}`,
    t: names.map((name) => `<pluck name=${name}>title </pluck>`).join(''),
  });
  await pluck();
  for (const [name, [route]] of Object.entries(failures)) web.routes[`/${name}`] = route;
  const { status, stdout, stderr } = await pluck();
  expect([status, stdout]).toEqual([1, 'One One One One One Two ']);
  for (const name of names.slice(0, -1)) expect(stderr).toMatch(new RegExp(`^${name}.*${failures[name][1]}`, 'm'));
  expect(stderr).toMatch(/^perl .*\\K \(match reset\)/m);
  expect(stderr).toMatch(/^hole: .*not gopher: ones/m);
});

test('--good obeys robots.txt, also after a redirect, and --bad does not ask', async () => {
  const web = await site({
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/to': redirect('/private'),
    '/via': redirect('/'),
    '*': headlines('One'),
  });
  const { pluck } = desk({ c: ['private', 'to', 'via'].map((name) => stanza(name, web.url(`/${name}`))).join('') });
  const good = await pluck('-g', '-1');
  expect(good.stderr.match(/^\w+(?=.*robots\.txt)/gm).sort()).toEqual(['private', 'to']);
  expect(web.requests.splice(0).map(({ url }) => url)).not.toContain('/private');
  expect((await pluck('-b', '-1')).status).toBe(0);
  expect(web.requests.map(({ url }) => url)).not.toContain('/robots.txt');
});

test('-p is the password with -u anywhere, unless it is a URL, and otherwise the proxy', async () => {
  const whoever = ({ headers, url }, response) => {
    const login = atob(headers.authorization?.slice(6) ?? '');
    if (!login && !url.endsWith('open')) response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    else response.end(headlines(`${url.startsWith('http') ? 'proxied ' : ''}${login || 'guest'}`));
  };
  const web = await site({ '*': whoever });
  const proxy = await site({ '*': whoever });
  const { pluck } = desk({
    c:
      stanza('a', web.url('/a')) +
      stanza('b', web.url('/b'), `${HEADLINE}user own\npass word`) +
      stanza('c', web.url('/open')),
    t: '<pluck name=a>title</pluck>,<pluck name=b>title</pluck>,<pluck name=c>title</pluck>',
  });
  const logged = await pluck('-p', 's3cret', '-u', 'ann', '-d', '3');
  expect(logged.stdout).toBe('ann:s3cret,own:word,guest');
  expect(logged.stderr).not.toContain(btoa('ann:s3cret'));
  expect(await pluck('-2', '-p', 's3cret')).toMatchObject({ status: 2, stderr: expect.stringContaining('needs -u') });
  expect((await pluck('-u', 'bo', '-p', proxy.url(), '-p', 'x', 'a')).stdout).toMatch(/^proxied bo:x,/);
  expect((await pluck('-p', `127.0.0.1:${proxy.port}`, 'c')).stdout).toMatch(/proxied guest$/);
  expect(
    (await pluck('--user', 'cy', '--password', 'y', '--proxy', proxy.url().replace(':', '::'), 'a')).stdout,
  ).toMatch(/^proxied cy:y,/);
});

test("an ftp:// target works with its own login or the command line's", async () => {
  const ftp = await startPyftpdlib({ files: { 'pub/news.html': headlines('One') } });
  onTestFinished(ftp.stop);
  const bare = `ftp://127.0.0.1:${ftp.port}/pub/`;
  const { pluck } = desk({
    c: stanza('a', ftp.url('pub/news.html')) + stanza('b', `${bare}news.html`),
    t: '<pluck name=a>url </pluck><pluck name=b>title</pluck>',
  });
  expect(await pluck('-u', ftp.user, '-p', ftp.password)).toEqual({
    status: 0,
    stdout: `${bare}story/3.html One`,
    stderr: '',
  });
});

test('a hostile page stays text in every output, and raw keeps only harmless markup', async () => {
  const title = '=cmd() <b onclick=a()>&lt;i&gt;</b><script>b()</script><a href=x>\x1b[2J</a>';
  const web = await site({ '/': `<base href="/base/"><h2>${title}</h2><a href="javascript:c()">` });
  const { pluck, home } = desk({
    c: stanza('n', web.url()),
    bare: '<pluck name=n>title</pluck>',
    h: '<pluck name=n><a href="url">title</a></pluck>|<pluck name=n raw=title>title</pluck>',
  });
  const [plain, raw] = (await pluck('-t', 'h')).stdout.split('|');
  expect(plain).toBe('<a href="">=cmd() &lt;i&gt; [2J</a>');
  expect(raw).toMatch(/^=cmd\(\) <b>&lt;i&gt;<\/b><a href="http:[^"]+\/base\/x"[^>]*>\ufffd\[2J<\/a>$/);
  await pluck('-2', '-t', 'bare', '-o', 'out.html');
  expect(readFileSync(join(home, 'out.html'), 'utf8')).toBe('=cmd() &lt;i&gt; [2J');
  expect((await pluck('-2')).stdout).toContain('<li>=cmd() &lt;i&gt; [2J</li>');
  const csv = (await pluck('-2', '-f', 'csv')).stdout;
  expect(csv).toMatch(/^_target_,/);
  expect(csv).toContain("\r\nn,'=cmd() <i> [2J,,");
  expect(parseFeed((await pluck('-2', '-f', 'atom')).stdout).feed.entries).toMatchObject([
    { title: { value: '=cmd() <i> [2J' } },
  ]);
});

test('a selector with fields and keywords works from a file, into a template of an old charset', async () => {
  const web = await site({ '/': '<dl><dt><a href=1>Café →</a><dd>Open<dt><a href=2>Bar</a><dd>Closed</dl>' });
  const { pluck, home } = desk({
    c: stanza('n', web.url(), 'select dt\nfield title\nfield url a\nfield note + dd\nexclude closed'),
    t: Buffer.from('<p>Menú <pluck name=n>title note url</pluck>', 'latin1'),
  });
  await pluck('-o', 'out');
  expect(readFileSync(join(home, 'out'), 'latin1')).toBe(`<p>Menú Café &#8594; Open ${web.url('/1')}`);
});

test('targets that the template lacks are named, and the page is written all the same', async () => {
  const web = await site({ '/': headlines('Storm') });
  const c = ['news', 'sport', 'tides'].map((name) => stanza(name, web.url())).join('');
  const { pluck } = desk({ c, t: '<pluck name=news>title</pluck>' });
  expect(await pluck()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Storm'),
    stderr: expect.stringContaining('sport, tides are not in the template t.'),
  });
});

test('a page whose template names no charset is marked as UTF-8', async () => {
  const web = await site({ '/': headlines('Caf&eacute;') });
  const { pluck } = desk({ c: stanza('n', web.url()), t: '<html><pluck name=n>title</pluck>' });
  expect((await pluck()).stdout).toBe('\ufeff<html>Café');
});

test('a stored result of version 1 opens, and a newer or foreign file is left alone', async () => {
  const stored = readFileSync('test/fixtures/formats/pluck-1.json', 'utf8');
  const files = { 's/old': stored, 's/newer': stored.replace('"version":1', '"version":2'), 's/foreign': 'notes' };
  const web = await site({ '/': headlines('One') });
  const { pluck, home } = desk({
    ...files,
    c: ['old', 'newer', 'foreign']
      .map((name) => stanza(name, name === 'old' ? 'http://harbour.test/' : web.url()))
      .join(''),
    t: '<pluck name=old>title</pluck>, <pluck name=foreign>title</pluck>',
  });
  const { status, stdout, stderr } = await pluck('newer', 'foreign');
  expect([status, stdout]).toEqual([1, 'Night ferry returns, One']);
  expect(stderr).toContain(`starts afresh in ${join('s', 'foreign.sitewake')}`);
  expect((await pluck('-2')).stdout).toBe(stdout);
  expect(stderr).toContain('written by a newer Sitewake');
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(home, name), 'utf8')).toBe(text);
});

test('kills, a full disk and two runs at once lose nothing', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `n${index}`);
  const web = await site({ '*': headlines('Old') });
  const { pluck, home, own } = desk({
    c: names.map((name) => stanza(name, web.url(`/${name}`))).join(''),
    t: names.map((name) => `<pluck name=${name} limit=1>title</pluck>`).join(''),
  });
  await pluck();
  web.routes['*'] = headlines(...Array(200).fill('New'));
  const full = await start('sh', ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, SITEWAKE, ...own, '-1'], {
    home,
  });
  expect([full.status, (await pluck('-2')).stdout]).toEqual([1, 'Old'.repeat(30)]);
  expect(full.stderr).toContain('larger than this disk allows');

  for (const [signal, after] of [
    ['SIGKILL', 9],
    ['SIGINT', 17],
    ['SIGKILL', 28],
  ] as const) {
    let asked = 0;
    const run = pluck('-1');
    web.routes['*'] = (_, response) => (++asked === after ? run.child.kill(signal) : response.end(headlines('New')));
    await run;
    expect((await pluck('-2')).stdout).toMatch(/^(Old|New){30}$/);
  }
  web.routes['*'] = headlines('End');
  writeFileSync(join(home, 'out'), 'yesterday');
  const both = await Promise.all([pluck(), pluck('-o', 'out')]);
  expect([...both.map(({ status }) => status), both[0].stdout, readFileSync(join(home, 'out'), 'utf8')]).toEqual([
    0,
    0,
    'End'.repeat(30),
    'End'.repeat(30),
  ]);
});

test('after a redesign the command prints the lines that repair the target, and it tells its two files apart', async () => {
  const titles = ['Ferry', 'Regatta', 'Dredging'];
  let page = headlines(...titles);
  const web = await site({ '/': (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(page) });
  const { home, pluck } = desk({ c: stanza('news', web.url('/')), t: '<pluck name=news>title,</pluck>' });
  await pluck();
  page = ['Seals', ...titles].map((title) => `<li><a href="story/${title.length}.html">${title}</a>`).join('');
  const { status, stderr } = await pluck();
  expect([status, stderr]).toEqual([1, expect.stringContaining('found 3 of its last items')]);
  writeFileSync(join(home, 'c'), stanza('news', web.url('/'), /^regex .*/m.exec(stderr)[0]));
  expect((await pluck()).stdout).toBe('Seals,Ferry,Regatta,Dredging,');

  expect((await pluck('-c', 't')).stderr).toContain('t is a template. Give it with -t');
  expect((await pluck('-t', 'c')).stderr).toContain('c is a configuration. Give it with -c');
});
