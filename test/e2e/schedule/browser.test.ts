import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  askStore,
  badgeIn,
  checkNow,
  editWatch,
  highlights,
  idIn,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { sitewake } from '../../support/command.ts';
import { filesIn } from '../../support/folders.ts';
import { installHost, startHost } from '../../support/host.ts';
import { ageHandedOver, scheduleFolder, standInCrontab } from '../../support/schedulers.ts';
import { startSite } from '../../support/servers/site.ts';
import { startSmtp } from '../../support/servers/smtp.ts';
import { step } from '../../support/step.ts';

const SWITCH = 'Keep checking when the browser is closed';
const tides = (time: string) => article('Tides', `<p>High water is at ${time} today.</p>`);

test('with the browser closed a change is mailed once, and is unread when the browser opens', async () => {
  const [smtp, home] = await Promise.all([startSmtp(), installHost()]);
  const site = await startSite({
    '/tides': tides('noon'),
    '/account': (request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(
          article('Account', request.headers.cookie ? '<p>Ann owes twelve pounds.</p>' : '<p>Guests moor free.</p>'),
        ),
  });
  const { env, table, tick } = standInCrontab();
  const host = startHost({ home });
  await host.call('mail.save', { server: { host: '127.0.0.1', port: smtp.port, security: 'none' } });
  await host.close();
  let browser = await launchChromium({ home, env });
  onTestFinished(() => Promise.all([browser.close(), site.stop(), smtp.stop()]));
  await browser.allow('127.0.0.1');
  await browser.context.addCookies([{ name: 'session', value: 'c00kie', url: site.url('/account'), expires: 4e9 }]);
  const copied = () => filesIn(join(scheduleFolder(home), 'watches'));
  const subjects = () => smtp.mails.map(({ subject }) => subject);
  let app = await addWatch(browser, site.url('/tides'));
  const id = idIn(app);
  const changes = async () =>
    (await askStore(app, 'histories', `get('${id}')`)).versions.filter((each) => each.summary);

  async function changeWhileClosed(time: string) {
    await browser.close();
    site.routes['/tides'] = tides(time);
    ageHandedOver(home);
    expect(await Promise.all([tick(), tick()])).toMatchObject([{ status: 0 }, { status: 0 }]);
  }
  async function reopen() {
    browser = await launchChromium({ home, env });
    app = await browser.openApp(`watches/${id}`);
  }

  await step('the switch hands over the page that needs no cookie, and the other says that it waits', async () => {
    await statusIn(app).toBe('Watching');
    await editWatch(app, 'Mail and webhooks', { 'Mail to': 'ann@harbour.test' });
    const account = await addWatch(browser, site.url('/account'));
    await statusIn(account).toBe('Watching');
    const settings = await browser.openApp('settings');
    const welcome = await browser.openApp('welcome');
    await welcome.getByText('Checks run while this browser is open. They can also go on').waitFor();
    await settings.bringToFront();
    await settings.getByLabel(SWITCH).check();
    await welcome.getByText('Checks go on when this browser is closed').waitFor();
    await welcome.close();
    await settings.getByText('1 watch is checked with the browser closed. 1 watch waits for the browser.').waitFor();
    await app.getByText('Also checked with the browser closed').waitFor();
    await account.getByText('Waits for the browser. Without your cookies, the page is different.').waitFor();
    expect(await accessibilityViolations(settings)).toEqual([]);
    expect(Object.keys(copied()).filter((name) => name.endsWith('.gz'))).toHaveLength(1);
    expect(Object.values(copied()).join()).not.toContain('c00kie');
  });
  await step('the scheduler mails the change', async () => {
    await changeWhileClosed('dusk');
    expect(subjects()).toEqual([expect.stringContaining('Tides')]);
  });
  await step('the browser shows it as unread, and does not find it again', async () => {
    await reopen();
    await badgeIn(app).toBe('1');
    await checkNow(app);
    expect(await changes()).toHaveLength(1);
    await highlights(await browser.openApp(`changes/${id}`)).toEqual(['dusk']);
  });
  await step('a change that the browser saw is not mailed again by the scheduler', async () => {
    site.routes['/tides'] = tides('dawn');
    await app.bringToFront();
    await checkNow(app);
    await expect.poll(() => askStore(app, 'outbox', 'count()')).toBe(0);
    await changeWhileClosed('dawn');
    expect(subjects()).toHaveLength(2);
  });
  await step('off deletes the copies, and the browser does not mail what was mailed', async () => {
    site.routes['/tides'] = tides('midnight');
    ageHandedOver(home);
    await tick();
    expect((await sitewake(['schedule', 'off'], { home, env })).stdout).toContain('1 change not yet in a browser');
    expect([table(), Object.values(copied()).join()]).toEqual(['', expect.not.stringMatching(/harbour|tides|\x8b/i)]);
    await reopen();
    await checkNow(app);
    expect([(await changes()).length, await askStore(app, 'outbox', 'count()'), subjects().length]).toEqual([3, 0, 3]);
  });
  await step('the switch shows what the command did, and a deleted watch leaves the host', async () => {
    await sitewake(['schedule', 'on'], { home, env });
    const settings = await browser.openApp('settings');
    await settings.getByText('1 watch is checked with the browser closed.').waitFor();
    await app.getByRole('button', { name: 'Delete' }).click();
    await settings.getByText(/yet\. 1 watch waits for the browser/).waitFor();
    await settings.getByLabel(SWITCH).uncheck();
    await expect
      .poll(() => [
        table(),
        readdirSync(join(scheduleFolder(home), 'watches'), { recursive: true }).filter((name) => name.includes('.')),
      ])
      .toEqual(['', []]);
  });
});

test('Settings says that it waits while the host starts', async () => {
  const home = await installHost();
  const [wrapper, gate] = [join(home, '.local/share/sitewake/host/sitewake-host'), join(home, 'started')];
  writeFileSync(
    wrapper,
    readFileSync(wrapper, 'utf8').replace('\n', `\nuntil [ -e '${gate}' ]; do sleep 0.05; done\n`),
  );
  const browser = await launchChromium({ home });
  onTestFinished(browser.close);
  const settings = await browser.openApp('settings');
  for (const name of ['With the browser closed', 'Mail'])
    await settings.getByRole('region', { name }).getByText('Waiting for the Sitewake host').waitFor();
  writeFileSync(gate, '');
  expect(await settings.getByLabel(SWITCH).isChecked()).toBe(false);
});
