import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  askStore,
  badgeIn,
  changeRows,
  checkNow,
  idIn,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { installHost } from '../../support/host.ts';
import { fill, framed, serveSignIn } from '../../support/samples/drawn-pages.ts';
import { ageHandedOver, standInCrontab } from '../../support/schedulers.ts';
import { startSite } from '../../support/servers/site.ts';

test('a drawn page and one behind steps are handed over, and a refused sign-in is not tried again', async () => {
  const alerts = [];
  const site = await startSite({
    '/berths': framed('<p id="slot">Loading…</p>', fill('/free.txt')),
    '/free.txt': 'Berths four and five are free tonight, and the north pontoon is open to visitors.',
    async '/hook'(request, response) {
      const { event, url } = JSON.parse(Buffer.concat(await request.toArray()).toString());
      alerts.push(`${event} ${new URL(url).pathname}`);
      response.end();
    },
  });
  const account = serveSignIn(site, '/account');
  const { env, tick } = standInCrontab();
  const home = await installHost();
  let browser = await launchChromium({ home, env });
  onTestFinished(() => Promise.all([browser.close(), site.stop()]));
  await browser.allow('127.0.0.1');
  const berths = await addWatch(browser, site.url('/berths'));
  await statusIn(berths).toBe('Watching');
  const signIn = await addWatch(browser, site.url('/account'));
  const ids = [idIn(berths), idIn(signIn)];
  const steps = [
    { action: 'fill', selector: '#f2', secret: 'key' },
    { action: 'click', selector: 'form button' },
  ];
  const stepSecrets = { key: account.password };
  await checkNow(signIn);
  const putSecrets = (id, secrets) => askStore(signIn, 'watchSecrets', `put(${JSON.stringify({ id, secrets })})`);
  await putSecrets(ids[1], { stepSecrets });
  const withSteps = `(row) => row.id === '${ids[1]}' ? { ...row, watch: { ...row.watch, steps: ${JSON.stringify(steps)} } } : row`;
  await changeRows(signIn, 'watches', withSteps);
  await checkNow(signIn);
  for (const id of ids) await putSecrets(id, { stepSecrets, webhooks: [{ kind: 'json', url: site.url('/hook') }] });
  const settings = await browser.openApp('settings');
  await settings.getByLabel('Keep checking when the browser is closed').check();
  await settings.getByText('2 watches are checked with the browser closed.').waitFor();
  await browser.close();

  const dayPasses = () => {
    ageHandedOver(home);
    return tick();
  };
  site.routes['/free.txt'] = 'Berth nine is free tonight, and the north pontoon is open to visitors.';
  account.text = 'Your balance is 55 pounds';
  expect(await dayPasses()).toMatchObject({ status: 0 });
  Object.assign(account, { password: 'changed', tries: 0 });
  await dayPasses();
  await dayPasses();
  expect(alerts.sort()).toEqual(['changed /account', 'changed /berths', 'failed /account']);

  browser = await launchChromium({ home, env });
  const app = await browser.openApp(`watches/${ids[1]}`);
  await badgeIn(app).toBe('2');
  await expect.poll(async () => (await askStore(app, 'watches', `get('${ids[1]}')`)).watch.paused).toBe(true);
  expect(account.tries).toBe(1);
});
