import { expect, onTestFinished, test } from 'vitest';
import { launchFirefox, press, textOf } from '../../support/browser/firefox.ts';
import { installHost } from '../../support/host.ts';
import { need } from '../../support/prerequisites.js';
import { COUNTER_APP } from '../../support/samples/counter-app.ts';
import { startSite } from '../../support/servers/site.ts';

test('a drawn site is mirrored from the toolbar, and runs under Open in Jobs with the server stopped', async () => {
  need('chromium');
  const site = await startSite(COUNTER_APP);
  onTestFinished(site.stop);
  // A browser of its own: once the extension has access to 127.0.0.1, the tabs that it opens there count as same-site.
  const firefox = await launchFirefox({ home: await installHost() });
  onTestFinished(firefox.close);
  const popup = await firefox.openPopup(await firefox.open(site.url()));
  for (const name of ['Mirror', 'Start']) await press(popup, name);
  await textOf(popup).toMatch(/Done\n/);
  await site.stop();

  await press(await firefox.openApp('jobs'), 'Open');
  const copy = await firefox.tabAt(new RegExp(`^http://127.0.0.1:(?!${site.port})\\d+/$`));
  await textOf(copy).toContain('Boats in the harbour: 12');
  await press(copy, 'Add a boat');
  await textOf(copy).toContain('Boats in the harbour: 13');
  expect(await copy.evaluate('history.length')).toBe(1);
});
