import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, expect, onTestFinished, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { sitewake } from '../../support/command.ts';
import { installHost } from '../../support/host.ts';
import { site as siteOf } from '../../support/http-client.ts';
import { failing, linksTo } from '../../support/mirror.ts';
import { jobFile, patchJob } from '../../support/saved-jobs.ts';
import { recordingSite } from '../../support/servers/recorder.ts';
import { startSmtp } from '../../support/servers/smtp.ts';
import { step } from '../../support/step.ts';

const browser = await launchChromium({ home: await installHost() });
afterEach(browser.closeTabs);
afterAll(browser.close);

const jobsAt = async (site) =>
  JSON.parse((await sitewake(['jobs', '--json'], browser)).stdout).jobs.filter(({ job }) =>
    job.urls[0].startsWith(site.url()),
  );
const button = (page, name: string) => page.getByRole('button', { name, exact: true });
const page = (title: string, body: string, menu = '') =>
  `<!doctype html><title>${title}</title><link rel=stylesheet href=/look.css><nav><a href="/">Home</a> ${menu}</nav><main><h1>${title}</h1>${body}</main>`;

test('a whole site is watched from the popup, and one digest reaches each recipient, whoever runs the job', async () => {
  const routes = (fee: number, menu?: string, ...more: string[]) => ({
    '/': page('Harbour', linksTo('/fees', '/tides', ...more), menu),
    '/fees': page('Fees', `<p>Mooring costs ${fee} euros a night.`, menu),
    '/tides': page('Tides', '<p>High water is at noon.', menu),
    '/regatta': page('Regatta', '<p>Mooring is free on Sunday.', menu),
    '/look.css': 'h1 { color: rgb(0, 0, 128) }',
  });
  const site = await siteOf(routes(18));
  const [hook, smtp] = [await recordingSite((_request, response) => response.end()), await startSmtp()];
  onTestFinished(smtp.stop);
  const popup = await browser.clickToolbar(await browser.open(site.url('/tides')));
  await button(popup, 'Watch this whole site').click();
  await popup.getByText('Site watched').waitFor();
  const [{ id }] = await jobsAt(site);
  async function runWithoutBrowser() {
    patchJob(browser.home, id, { dueAt: Date.now() });
    // The mark is there only for the run, so that nothing is registered with this system's scheduler.
    const mark = join(browser.home, '.local/share/sitewake/schedule/schedule.json');
    mkdirSync(dirname(mark), { recursive: true });
    writeFileSync(mark, JSON.stringify({ format: 'sitewake-schedule', version: 1, scheduler: 'cron', since: 0 }));
    await sitewake(['schedule', 'run'], { home: browser.home, env: smtp.env });
    rmSync(mark);
  }

  const app = await browser.openApp(`jobs/${id}`);
  await step('recipients are added, and a webhook’s secret does not come back', async () => {
    for (const [typed, shown] of [
      ['ntfy.sh/SECRET', 'Write a mail address'],
      ['ann@example.org', 'Also sent to ann@example.org'],
      [hook.url('/SECRET'), 'Also sent to the webhook at'],
    ]) {
      await app.getByLabel('Also send to').fill(typed);
      await app.keyboard.press('Enter');
      await app.getByText(shown).waitFor();
    }
    expect(JSON.stringify(await jobsAt(site))).not.toContain('SECRET');
    await app.goto('about:blank');
  });

  await step('a digest that was refused is sent after the next run, and none twice', async () => {
    Object.assign(site.routes, routes(25, '<a href="/fees">Boat hire</a>', '/regatta'));
    smtp.refusing = true;
    await runWithoutBrowser();
    expect((await jobsAt(site))[0].watch.error).toContain('Try again later');
    smtp.refusing = false;
    await runWithoutBrowser();
    expect(smtp.mails).toHaveLength(1);
    expect(smtp.mails[0].subject).toContain('2 pages changed, 1 added, and 1 change shared by 3 pages');
    expect(smtp.mails[0].text.match(/Boat hire|25 euros|New: Regatta/g)).toEqual([
      '25 euros',
      'Boat hire',
      'New: Regatta',
    ]);
    expect(hook.seen.map((line) => JSON.parse(line.replace('POST /SECRET ', '')).pages.length)).toEqual([4]);
  });

  await step('the browser notifies, and the job’s page opens the changes and search results', async () => {
    await browser.openApp('jobs');
    const notifications = async () => (await browser.worker()).evaluate('chrome.notifications.getAll()');
    await expect.poll(notifications).toHaveProperty([`jobs/${id}`]);
    const app = await browser.openApp(`jobs/${id}`);
    async function opened(list: string, name: string) {
      const tab = browser.context.waitForEvent('page');
      await button(app.getByRole('list', { name: list }), name).click();
      await (await tab).getByRole('heading', { name }).waitFor();
      return tab;
    }
    const fees = await opened('Changed', 'Fees');
    await expect.poll(() => fees.locator('ins').allTextContents()).toEqual(['25']);
    await expect.poll(() => fees.$eval('h1', (h1) => getComputedStyle(h1).color)).toBe('rgb(0, 0, 128)');
    await app.bringToFront();
    await app.getByLabel('Search this copy').fill('mooring');
    await app.getByText('2 of 4 pages match.').waitFor();
    expect(await accessibilityViolations(app)).toEqual([]);
    await opened('Results', 'Regatta');
  });

  await step('the browser’s alarm sends a digest that a webhook refused', async () => {
    let refusals = 1;
    const late = await recordingSite((_request, response) => response.writeHead(refusals-- > 0 ? 500 : 200).end());
    const app = await browser.openApp(`jobs/${id}`);
    const { watch } = JSON.parse(readFileSync(jobFile(browser.home, id), 'utf8'));
    patchJob(browser.home, id, {
      watch: { ...watch, recipients: [{ ...watch.recipients[1], url: late.url('/hook') }] },
    });
    site.routes['/tides'] = page('Tides', '<p>High water is at one.', '<a href="/fees">Boat hire</a>');
    await runWithoutBrowser();
    expect(late.seen).toHaveLength(1);
    await app.reload();
    await expect.poll(() => late.seen.length).toBe(2);
    await expect.poll(async () => (await jobsAt(site))[0].watch.retryAt).toBeUndefined();
    await app.close();
    const { watch: sent } = JSON.parse(readFileSync(jobFile(browser.home, id), 'utf8'));
    patchJob(browser.home, id, { watch: { ...sent, recipients: watch.recipients } });
  });

  await step('an outage is told once', async () => {
    for (const path of Object.keys(site.routes)) site.routes[path] = failing(403);
    await runWithoutBrowser();
    await runWithoutBrowser();
    expect(smtp.mails.slice(1).map(({ subject }) => subject)).toEqual([
      expect.stringContaining('could not be checked'),
    ]);
  });
});

test('a section has one copy from whichever page it is asked, and a limited copy is not taken for it', async () => {
  const site = await siteOf({ '/docs/': linksTo('a', 'b'), '*': page('Guide', '<p>Knots') });
  async function mirrorSection(path: string, isKnown: boolean) {
    const popup = await browser.clickToolbar(await browser.open(site.url(path)));
    await popup.getByRole('tab', { name: 'Mirror' }).click();
    if (isKnown) await button(popup, 'New…').click();
    await button(popup, 'Start').click();
    await popup.getByText('Done', { exact: true }).waitFor();
  }
  await mirrorSection('/docs/', false);
  const [limited] = await jobsAt(site);
  patchJob(browser.home, limited.id, { job: { ...limited.job, maxPages: 2 } });
  await mirrorSection('/docs/', true);
  await mirrorSection('/docs/unlinked', true);
  await expect.poll(async () => (await jobsAt(site))[0].lastRun.text).toMatch(/^1 file downloaded.*1 page added/);
  expect((await jobsAt(site)).map(({ job }) => job.maxPages)).toEqual([undefined, 2]);
});

test('a run whose server dies is stopped, says why in the list, and resumes', async () => {
  let isDown = false;
  const site = await siteOf({
    '/look.css': '',
    '*': (request, response) => {
      isDown ||= request.url === '/b' && !site.routes['/b'];
      if (isDown) request.socket.destroy();
      else response.writeHead(200, { 'content-type': 'text/html' }).end(page('Guide', linksTo('a', 'b')));
    },
  });
  const app = await browser.openApp('jobs');
  await button(app, 'New mirror').click();
  await app.getByLabel('Address').fill(site.url());
  await app.getByText('More options').click();
  await app.getByLabel('Also keep a web archive').check();
  await button(app, 'Start').click();
  const row = app.getByRole('listitem').filter({ hasText: site.url() });
  await row.getByText(`127.0.0.1:${site.port} stopped answering.`).waitFor();
  [isDown, site.routes['/b']] = [false, page('Back', '')];
  await button(row, 'Resume').click();
  await row.getByText('Done', { exact: true }).waitFor();
  expect(readdirSync((await jobsAt(site))[0].job.folder)).toContain('sitewake.warc.gz');
});
