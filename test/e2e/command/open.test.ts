import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { afterAll, expect, test } from 'vitest';
import { CHROMIUM_EXTENSION_ID } from '../../../shared/identity.ts';
import { startDisplay } from '../../support/browser/display.ts';
import { sitewake } from '../../support/command.ts';
import { need } from '../../support/prerequisites.js';
import { scratch } from '../../support/scratch.ts';

need('chromium');
const display = await startDisplay();
const env = { DISPLAY: display.name };
afterAll(display.stop);

function program(script: string) {
  const file = join(scratch({ browser: `#!/bin/sh\n${script}\n` }), 'browser');
  chmodSync(file, 0o755);
  return file;
}

/** Runs `sitewake open`, and gives how often the Jobs screen has been visited in that profile. */
async function visit(home: string, browser?: string) {
  const portFile = join(home, '.local/share/sitewake/profiles', basename(browser ?? 'chromium'), 'DevToolsActivePort');
  rmSync(portFile, { force: true });
  const flags = ['--remote-debugging-port=0', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const command = sitewake(['open', ...(browser ? ['--browser', browser] : []), '--', ...flags], { home, env });
  try {
    const portOrOutput = () => (existsSync(portFile) ? readFileSync(portFile, 'utf8') : command.output.stderr);
    await expect.poll(portOrOutput, { timeout: 40_000 }).toMatch(/^\d+\n/);
    const browserURL = `http://127.0.0.1:${Number.parseInt(readFileSync(portFile, 'utf8'), 10)}`;
    const connection = await puppeteer.connect({
      browserURL,
      targetFilter: (target) => target.type() !== 'service_worker',
    });
    const page = await connection.newPage();
    await expect
      .poll(() =>
        page.goto(`chrome-extension://${CHROMIUM_EXTENSION_ID}/extension/app/index.html#/jobs`).then(() => true),
      )
      .toBe(true);
    // The screen shows this only once the host has answered.
    await expect.poll(() => page.evaluate('document.body.innerText')).toContain('No jobs yet');
    const visits = await page.evaluate('localStorage.visits = Number(localStorage.visits ?? 0) + 1');
    await connection.close();
    return { visits, ...(await command) };
  } finally {
    command.child.kill();
  }
}

test('open starts the browser with the extension and the host, on a profile that lasts', async () => {
  const home = scratch();
  expect(await visit(home)).toMatchObject({ visits: 1, status: 0, stderr: '' });
  expect(await visit(home)).toMatchObject({ visits: 2, status: 0 });
  expect((await sitewake(['doctor'], { home })).status).toBe(0);
});

test('the extension is loaded in a browser that ignores --load-extension too', async () => {
  const stubborn = program(
    'for flag; do shift; case $flag in --load-extension=*) ;; *) set -- "$@" "$flag";; esac; done\nexec chromium "$@"',
  );
  expect(await visit(scratch(), stubborn)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Load unpacked'),
  });
});

test("a browser that cannot start is reported in the browser's own words", async () => {
  const broken = program('(sleep 0.1; echo "libnss3.so is missing" >&2) & exit 127');
  expect(await sitewake(['open', '--browser', broken], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/status 127.*\nlibnss3.so is missing/),
  });
});
