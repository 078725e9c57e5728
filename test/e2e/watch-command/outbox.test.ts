import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { startSite } from '../../support/servers/site.ts';
import { startSmtp } from '../../support/servers/smtp.ts';
import { watchList } from '../../support/watch-list.ts';

/** A watch with these keys, whose page has changed since its first check. */
async function changed({ onTestFinished }, keys: (site) => string) {
  const [site, smtp] = await Promise.all([startSite({ '/': '<p>Ferry at nine', '/b': '<p>Bus at nine' }), startSmtp()]);
  onTestFinished(() => Promise.all([site.stop(), smtp.stop()]));
  const hook = { posts: [], refusals: [] };
  site.routes['/hook'] = async (request, response) => {
    const { summary } = await json(request);
    const refusal = hook.refusals.shift();
    if (!refusal) hook.posts.push(summary);
    response.writeHead(...(refusal ?? [204])).end();
  };
  const list = watchList(`URL = ${site.url()}\n${keys(site)}`, { env: smtp.env });
  await list.check();
  site.routes['/'] = '<p>Ferry at ten';
  const edit = (text) => writeFileSync(join(list.home, 'url.list'), `URL = ${site.url()}\n${text}`);
  const mailed = () => smtp.mails.map(({ recipients, text }) => [recipients[0], text.includes('Ferry')]);
  return { site, smtp, hook, list, edit, mailed, waiting: () => readdirSync(join(list.store, 'outbox')).length };
}

describe.concurrent('a waiting alert', () => {
  test('gives a removed recipient nothing, and only the link to one who now gets links', async (context) => {
    const keys = (site) => `Email = ann@example.org, bo@example.org, cy@example.org\nWebhook = ${site.url('/hook')}`;
    const { smtp, hook, list, edit, mailed, waiting } = await changed(context, keys);
    [smtp.refusing, hook.refusals] = [true, [[500]]];
    await list.check();
    smtp.refusing = false;
    edit('Email = ann@example.org\nEmailLink = cy@example.org');
    expect(await list.check()).toMatchObject({ status: 0, stderr: expect.stringContaining('not sent to bo@') });
    expect(mailed()).toEqual([
      ['ann@example.org', true],
      ['cy@example.org', false],
    ]);
    expect([hook.posts, waiting()]).toEqual([[], 0]);
  });

  test('follows a corrected address, and is not repeated to the others', async (context) => {
    const { list, edit, mailed } = await changed(context, () => 'Email = ann@example.org, nobody@example.org');
    expect((await list.check()).stderr).toContain('correct its address');
    edit('Email = bo@example.org, ann@example.org');
    expect((await list.check()).status).toBe(0);
    expect(mailed()).toEqual([
      ['ann@example.org', true],
      ['bo@example.org', true],
    ]);
  });

  test('can be discarded', async (context) => {
    const { list } = await changed(context, () => 'Email = nobody@example.org');
    await list.check();
    expect((await list.start('--discard-alerts')).stdout).toBe('Discarded 1 alert.\n');
    expect((await list.check()).status).toBe(0);
  });

  test('arrives before later ones, of any watch', async (context) => {
    const keys = (site) => `Webhook = ${site.url('/hook')}\n\nURL = ${site.url('/b')}\nWebhook = ${site.url('/hook')}`;
    const { site, hook, list } = await changed(context, keys);
    hook.refusals = [[500], [500]];
    await list.check();
    site.routes['/'] = '<p>Ferry at noon';
    await list.check();
    site.routes['/b'] = '<p>Bus at ten';
    await list.check();
    expect(hook.posts.map((summary) => summary.split('→ ')[1])).toEqual([
      'Ferry at ten',
      'Ferry at noon',
      'Bus at ten',
    ]);
  });

  test('waits out a short rate limit in the run, and a long one across runs', async (context) => {
    const { site, hook, list, waiting } = await changed(context, (site) => `Webhook = ${site.url('/hook')}`);
    hook.refusals = [[429, { 'retry-after': '0.4' }]];
    expect([(await list.check()).status, hook.posts.length]).toEqual([0, 1]);
    hook.refusals = [[429, { 'retry-after': '3600' }]];
    for (const time of ['noon', 'dusk']) {
      site.routes['/'] = `<p>Ferry at ${time}`;
      expect(await list.check()).toMatchObject({ status: 1, stderr: expect.stringContaining('asked for a pause') });
    }
    expect([hook.posts.length, waiting()]).toEqual([1, 2]);
  });
});
