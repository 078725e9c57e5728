import { cpSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
import { startSmtp } from '../../support/servers/smtp.ts';

const FIRST_RELEASE = join(import.meta.dirname, '../../fixtures/formats/two-logins-1');

/** A home, and a proxy that stands in for pier.test. Its pages name the user, and /private asks for one. */
async function pier({ onTestFinished }) {
  const page = { time: 'nine' };
  const proxy = await startSite({
    '*': ({ url, headers }, response) => {
      const user = atob(headers.authorization?.slice(6) ?? '').split(':')[0] || headers.cookie;
      if (!user && url.endsWith('/private')) return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<h2>${user ?? 'Ferry'} at ${page.time}</h2>`);
    },
  });
  const smtp = await startSmtp();
  onTestFinished(() => Promise.all([proxy.stop(), smtp.stop()]));
  const home = scratch();
  const run = (...args) => sitewake(args, { home, env: { ...smtp.env, http_proxy: `http://127.0.0.1:${proxy.port}` } });
  const write = (file, ...sections) => writeFileSync(join(home, file), sections.join('\n\n'));
  const check = async (...args) =>
    JSON.parse((await run('watch', '--json', ...args)).stdout).watches.map(({ status, summary }) => summary ?? status);
  const checkList = (...sections) => {
    write('url.list', ...sections);
    return check();
  };
  const othersCanRead = (file) => (statSync(join(home, file)).mode & 0o044) !== 0;
  return { page, home, smtp, run, write, check, checkList, othersCanRead };
}

const entry = (...keys) => ['URL = http://pier.test/', ...keys].join('\n');
const moved = (who) => `${who} at nine → ${who} at ten`;

describe.concurrent('a watch keeps its own copy', () => {
  test.for([
    ['login', (user, secret = 'old') => entry(`Name = ${user}`, `Auth = ${user}:${secret}`), 'bob'],
    ['cookie', (user) => entry(`Header = Cookie: ${user}`, `Email = ${user}@example.org`), 'bob'],
  ])('when the entry above, with another %s, is removed', async ([, as, user], context) => {
    const { page, checkList } = await pier(context);
    await checkList(as('ann'), as('bob'));
    page.time = 'ten';
    expect(await checkList(as('bob', 'new'))).toEqual([moved(user)]);
    expect(await checkList(as('cy'), as('ann'))).toEqual(['new', moved('ann')]);
  });

  test('when an entry is added above it, and through edits of all else', async (context) => {
    const { page, checkList } = await pier(context);
    await checkList(entry('Name = Mine'));
    page.time = 'ten';
    expect(await checkList(entry('Only = h2'), entry('Name = Mine'))).toEqual(['new', moved('Ferry')]);
    page.time = 'nine';
    const edited = entry('Name = Renamed', 'Email = ann@example.org', 'Exclude = nav');
    expect(await checkList(edited, entry('Only = h2'))).toEqual(Array(2).fill('Ferry at ten → Ferry at nine'));
  });

  test('when the default user changes, unless its site asks for the login', async (context) => {
    const { page, checkList } = await pier(context);
    const as = (user) => checkList(`Auth = ${user}:secret`, entry(), 'URL = http://pier.test/private');
    await as('ann');
    page.time = 'ten';
    expect(await as('bob')).toEqual([moved('Ferry'), 'new']);
    expect(await as('bob')).toEqual(['same', 'same']);
  });

  test.for([[[]], [['--store', 'store']]])('when its list is moved, with %j', async ([flags], context) => {
    const { page, home, write, check } = await pier(context);
    write('a.list', entry());
    await check('a.list', ...flags);
    renameSync(join(home, 'a.list'), join(home, 'b.list'));
    page.time = 'ten';
    expect(await check('b.list', ...flags)).toEqual([moved('Ferry')]);
  });

  test('when another list on its store has the same page', async (context) => {
    const { page, smtp, write, check } = await pier(context);
    for (const name of ['a', 'b']) write(name, entry(`Email = ${name}@example.org`));
    const both = async () => [...(await check('a', '--store', 's')), ...(await check('b', '--store', 's'))];
    await both();
    [page.time, smtp.refusing] = ['ten', true];
    expect(await both()).toEqual([moved('Ferry'), moved('Ferry')]);
    smtp.refusing = false;
    await both();
    expect(smtp.mails.flatMap(({ recipients }) => recipients)).toEqual(['a@example.org', 'b@example.org']);
  });

  test('from a store of the first release, whose waiting alerts reach only those still listed', async (context) => {
    const { page, home, smtp, write, check } = await pier(context);
    cpSync(FIRST_RELEASE, home, { recursive: true });
    const [ann, bob] = readFileSync(join(home, 'url.list'), 'utf8').split('\n\n');
    write('url.list', ann.replace(/Email.*/, ''), bob);
    page.time = 'ten';
    expect(await check('--store', 'store')).toEqual(['same', 'same']);
    expect(smtp.mails).toMatchObject([
      { recipients: ['bob@example.org'], text: expect.stringContaining('bob at ten') },
    ]);
    write('url.list', bob);
    page.time = 'noon';
    expect(await check('--store', 'store')).toEqual(['bob at ten → bob at noon']);
  });
});

describe.concurrent('a pluck target keeps its own result', () => {
  const target = (path, login = '') =>
    `name news\nurl http://pier.test${path}\nregex <h2>(.*?)</h2>\nfields title\n${login}`;

  test('beside one of the same name or another user, and when its configuration moves', async (context) => {
    const { home, run, write } = await pier(context);
    const shown = async (...args) => (await run('pluck', '-2', '-f', 'csv', '-c', ...args)).stdout.match(/\w+ at \w+/g);
    write('open', target('/'));
    write('closed', target('/', 'user ann\npass secret'));
    write('asked', target('/private'));
    for (const file of ['open', 'closed']) await run('pluck', '-1', '-c', file);
    await run('pluck', '-1', '-c', 'asked', '-u', 'cy', '--password', 'secret');
    renameSync(join(home, 'closed'), join(home, 'moved'));
    expect([await shown('open'), await shown('moved'), await shown('asked')]).toEqual([
      ['Ferry at nine'],
      ['ann at nine'],
      ['cy at nine'],
    ]);
    write('moved', target('/', 'user bob\npass secret'));
    expect(await shown('moved')).toBeNull();
  });

  test('from a store of the first release', async (context) => {
    const { page, home, run, write } = await pier(context);
    cpSync(FIRST_RELEASE, home, { recursive: true });
    const stored = () => JSON.parse(readFileSync(join(home, 'pluck/news'), 'utf8'));
    const { items, updated } = stored();
    write('other', target('/other'));
    page.time = 'ten';
    expect((await run('pluck', '-2', '-c', 'other', '-s', 'pluck')).stdout).not.toContain('ann at');
    for (const file of ['other', 'webpluck.conf']) await run('pluck', '-1', '-c', file, '-s', 'pluck');
    expect(stored()).toMatchObject({ items, updated, owner: { user: 'ann' } });
  });

  test('and what is made with a login is for its user alone', async (context) => {
    const { run, write, checkList, othersCanRead } = await pier(context);
    write('open', target('/'));
    write('asked', target('/private'));
    await run('pluck', '-c', 'open', '-o', 'open.html');
    await run('pluck', '-1', '-c', 'asked', '-u', 'cy', '--password', 'secret');
    await run('pluck', '-2', '-c', 'asked', '-o', 'asked.atom');
    await checkList(entry('Feed = open.atom'), entry('Feed = login.atom'));
    await checkList(entry('Feed = open.atom'), entry('Feed = login.atom', 'Auth = ann:secret'));
    expect(['open.html', 'open.atom', 'asked.atom', 'login.atom'].map(othersCanRead)).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});
