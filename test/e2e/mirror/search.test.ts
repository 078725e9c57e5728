import { readdirSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { launchPlainChromium } from '../../support/browser/chromium.ts';
import { sitewake } from '../../support/command.ts';
import { site as siteOf } from '../../support/http-client.ts';
import { linksTo, newCopy, typed } from '../../support/mirror.ts';
import { typeset } from '../../support/samples/pdf.ts';
import { scratch } from '../../support/scratch.ts';

async function search(folder: string, ...words: string[]) {
  const { status, stdout, stderr } = await sitewake(['search', folder, ...words, '--json']);
  return { status, stderr, ...JSON.parse(stdout || '{}') };
}

test('the command and the served copy search a mirror, and follow its updates', async () => {
  const site = await siteOf({
    '/': `<title>Harbour</title>${linksTo('fees', 'alt')}`,
    '/fees': '<title>Fees &lt;b&gt;</title><p>Mooring costs 18 euros &lt;img src=x&gt;',
    '/alt': typed('text/html; charset=windows-1251', Buffer.from([0x3c, 0x70, 0x3e, 0xcf, 0xee, 0xf0, 0xf2])),
  });
  const copy = newCopy();
  await copy.mirror(site.url());
  expect(readdirSync(join(copy.folder, '.sitewake'))).not.toContain('search');
  expect((await search(copy.folder, 'mooring', 'euros')).results).toEqual([
    { title: 'Fees <b>', path: 'fees.html', url: site.url('/fees'), snippet: 'Mooring costs 18 euros <img src=x>' },
  ]);
  expect(await search(copy.folder, 'порт')).toMatchObject({ status: 0, total: 1 });
  expect(await search(copy.folder, 'anchoring')).toMatchObject({ status: 1, total: 0, pages: 3 });
  expect(await search('mooring', 'euros')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('folder first'),
  });

  const server = sitewake(['serve', copy.folder]);
  const browser = await launchPlainChromium();
  onTestFinished(() => Promise.all([browser.close(), server.child.kill()]));
  await expect.poll(() => server.output.stdout).toContain('\n');
  const tab = await browser.newPage();
  await tab.goto(server.output.stdout.trim());
  await tab.mouse.click(40, tab.viewportSize().height - 25);
  await tab.getByLabel('Words').fill('mooring');
  await tab.keyboard.press('Enter');
  expect(await tab.getByRole('listitem').innerText()).toMatch(/^Fees <b>.*<img src=x>/s);

  site.routes['/fees'] = '<title>Fees</title><p>Anchoring is free';
  await copy.mirror(site.url());
  await tab.reload();
  expect(await tab.getByRole('status').innerText()).toBe('None of 3 pages has all those words.');
  await tab.getByLabel('Words').fill('anchor');
  await tab.keyboard.press('Enter');
  await tab.getByRole('link', { name: 'Fees' }).click();
  await tab.waitForURL(/fees/);
});

test('a search that is killed at random points of saving its index leaves later ones right', async () => {
  const names = Array.from({ length: 150 }, (_, n) => `${n}.html`);
  const folder = scratch(Object.fromEntries(names.map((name) => [name, `<p>Calm ${name}`])));
  await search(folder, 'calm');
  const edited = new Set<string>();
  for (const [page, events] of fc.sample(fc.tuple(fc.constantFrom(...names), fc.integer({ min: 1, max: 3 })), 4)) {
    writeFileSync(join(folder, page), '<p>Stormy');
    edited.add(page);
    let left = events;
    const watcher = watch(join(folder, '.sitewake/search'), () => --left === 0 && running.child.kill('SIGKILL'));
    const running = sitewake(['search', folder, 'calm']);
    await running;
    watcher.close();
  }
  writeFileSync(join(folder, 'new.html'), '<p>Calm');
  expect((await search(folder, 'stormy')).results.map(({ path }) => path).sort()).toEqual([...edited].sort());
  expect(await search(folder, 'calm')).toMatchObject({ total: names.length + 1 - edited.size });
  expect(readdirSync(join(folder, '.sitewake/search'))).toEqual(['index']);
});

test('a PDF is found by its text, and a broken one by its name', async () => {
  const folder = scratch({ 'rules.pdf': typeset(['Dogs must be on a lead.']), 'minutes.pdf': '%PDF-1.4' });
  expect((await search(folder, 'dogs')).results).toMatchObject([{ path: 'rules.pdf' }]);
  expect((await search(folder, 'minutes')).results).toMatchObject([{ path: 'minutes.pdf' }]);
});
