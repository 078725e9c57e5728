import { expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { site } from '../../support/http-client.ts';
import { linksTo, newCopy, redirect, tagged } from '../../support/mirror.ts';
import { scratch } from '../../support/scratch.ts';
import { watchList } from '../../support/watch-list.ts';

const inMenu = (main: string) => `<title>Pier</title><nav>${linksTo(...'abcdef')}</nav><main>${main}</main>`;
const story = (name: string) =>
  inMenu(`<h1>Story ${name}</h1><p>The ferry leaves the north pier at nine, and calls at both islands on its way.`);
const NOTICE = inMenu('<h1>Huoltokatko</h1><p>Palaamme pian.');

test('watch keeps its copy through a notice, and takes the notice when told to', async () => {
  const web = await site({ '/': story('one') });
  const list = watchList(`URL = ${web.url()}\nName = Ferry`);
  const after = async (html: string, ...flags: string[]) => {
    web.routes['/'] = html;
    return (await list.check(...flags)).watches[0];
  };
  await list.check();
  expect((await after(NOTICE)).error).toMatch(/“Huoltokatko · Palaamme pian.”.*--accept/);
  expect((await after(story('one'))).status).toBe('same');
  expect((await after(NOTICE, '--accept', 'ferry')).status).toBe('changed');
  expect((await after(`${NOTICE}<!-- again -->`)).status).toBe('same');
  expect(await list.start('--accept', 'Fery')).toMatchObject({ status: 2, stderr: expect.stringContaining('"Fery"') });
});

test.for([
  ['a refresh', '<meta http-equiv=refresh content="0; url=/times"><a href=/times>Go on</a>'],
  ['a frame', '<frameset><frame src=/times></frameset>'],
])('watch sees the change behind %s that never changes itself', async ([, front]) => {
  const web = await site({ '/': tagged(front), '/times': tagged(story('one')) });
  const list = watchList(`URL = ${web.url()}`);
  await list.check();
  expect((await list.check()).statuses).toEqual(['same']);
  web.routes['/times'] = tagged(story('two'));
  expect((await list.check()).statuses).toEqual(['changed']);
});

test('a password does not follow a refresh to another origin', async () => {
  const other = await site({ '/': story('one') });
  const web = await site({ '/': `<meta http-equiv=refresh content="0; url=${other.url()}">` });
  await watchList(`URL = ${web.url()}\nAuth = ann:secret`).check();
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test('pluck reads behind a frame, keeps its items through a notice, and takes it when told to', async () => {
  const web = await site({ '/': '<frameset><frame src=/times></frameset>', '/times': story('one') });
  const home = scratch({ c: `name ferry\nurl ${web.url()}\nregex <h1>(.*?)</h1>\nfields title\n` });
  const pluck = (...flags: string[]) => sitewake(['pluck', '-c', 'c', '-s', 's', '--json', ...flags], { home });
  await pluck();
  web.routes['/times'] = NOTICE;
  expect(await pluck()).toMatchObject({ status: 1, stdout: expect.stringContaining('Story one') });
  expect(await pluck('--accept')).toMatchObject({ status: 0, stdout: expect.stringContaining('Huoltokatko') });
  expect((await pluck()).status).toBe(0);
});

test.for([
  ['its heading', NOTICE],
  ['being on every page', inMenu('<p>Palaamme pian.')],
])('a mirror knows a notice by %s', async ([, notice]) => {
  const web = await site({ '/robots.txt': '', '*': ({ url }, response) => response.end(story(url)) });
  const copy = newCopy();
  await copy.mirror(web.url());
  const holding = (text: string) => copy.files().filter((path) => copy.read(path).includes(text)).length;
  web.routes['*'] = notice;
  expect(await copy.mirror(web.url())).toMatchObject({ status: 1, notes: [expect.stringContaining('--accept')] });
  expect(holding('Story')).toBe(7);
  expect((await copy.mirror(web.url(), '--accept')).status).toBe(0);
  expect(holding('Story')).toBe(0);
});

test('a first mirror fails on a sign-in form, unless that is the page asked for', async () => {
  const form = inMenu('<h1>Sign in</h1><form><input name=u><input type=password></form>');
  const web = await site({ '/members/': redirect('/login?next=/members/'), '/login': form });
  const copy = newCopy();
  expect(await copy.mirror(web.url('/members/'))).toMatchObject({ status: 1, failed: [{ code: 'signed-out' }] });
  expect(copy.files()).toEqual([]);
  expect((await newCopy().mirror(web.url('/login'), '--level', '1')).status).toBe(0);
});
