import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BROWSERS, browsersFound } from '../../native-host/install/browsers.ts';
import { registrationsOf } from '../../native-host/install/registration.ts';
import { CHROMIUM_EXTENSION_ID, FIREFOX_EXTENSION_ID } from '../../shared/identity.ts';
import { sitewake } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

const NO_PROGRAMS = { PATH: '/nowhere' };
const HOME = "Ann O'Neil $100%";

function computer() {
  const root = scratch({ [`${HOME}/.config/BraveSoftware/Brave-Browser/First Run`]: '', [`${HOME}/.mozilla/x`]: '' });
  const home = join(root, HOME);
  return {
    home,
    run: (...args: string[]) => sitewake(args, { home, env: NO_PROGRAMS }),
    brave: join(home, '.config/BraveSoftware/Brave-Browser/NativeMessagingHosts/sitewake.json'),
    firefox: join(home, '.mozilla/native-messaging-hosts/sitewake.json'),
    wrapper: join(home, '.local/share/sitewake/host/sitewake-host'),
  };
}

test('install registers the browsers that are there, doctor agrees, and uninstall keeps the data', async () => {
  const { home, run, brave, firefox, wrapper } = computer();
  expect(await run('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('Run "sitewake install"') });
  expect((await run('install')).stdout).toMatch(/Brave\.\n.*Firefox[\s\S]*Load unpacked[\s\S]*dist\/chromium/);
  expect(JSON.parse(readFileSync(brave, 'utf8'))).toMatchObject({
    path: wrapper,
    allowed_origins: [`chrome-extension://${CHROMIUM_EXTENSION_ID}/`],
  });
  expect(JSON.parse(readFileSync(firefox, 'utf8')).allowed_extensions).toEqual([FIREFOX_EXTENSION_ID]);
  expect(readdirSync(join(home, '.config'))).toEqual(['BraveSoftware']);
  expect(await run('doctor')).toMatchObject({ status: 0, stdout: expect.stringContaining('starts with a bare PATH') });

  const data = join(home, '.local/share/sitewake/mine');
  writeFileSync(data, '');
  expect((await run('uninstall')).status).toBe(0);
  expect([brave, firefox, wrapper, data].map(existsSync)).toEqual([false, false, false, true]);
});

test('doctor names each fault, and install mends them all', async () => {
  const { run, brave, wrapper } = computer();
  await run('install');
  const faults = async () => (await run('doctor')).stdout.match(/^fault .*/gm);
  writeFileSync(brave, '{}');
  chmodSync(wrapper, 0o644);
  expect(await faults()).toEqual([expect.stringContaining('permission is denied'), expect.stringContaining('Brave')]);
  chmodSync(wrapper, 0o755);
  writeFileSync(wrapper, '#!/bin/sh\nexec /gone/node sitewake.js host\n');
  expect((await faults())[0]).toContain('/gone/node');
  writeFileSync(wrapper, '#!/bin/sh\necho Welcome back\n');
  expect((await faults())[0]).toContain('not a message');
  await run('install');
  expect(await faults()).toBeNull();
});

test('each system has its own places', () => {
  const places = (platform, name) =>
    registrationsOf(
      BROWSERS.find((browser) => browser.name === name),
      { platform, home: '/h', env: {} },
    ).map(({ file, key }) => key ?? file);
  const support = '/h/Library/Application Support';
  expect(places('linux', 'Edge')).toEqual(['/h/.config/microsoft-edge/NativeMessagingHosts/sitewake.json']);
  expect(places('darwin', 'Firefox')).toEqual([`${support}/Mozilla/NativeMessagingHosts/sitewake.json`]);
  expect(places('darwin', 'Brave')).toContain(`${support}/Google/Chrome/NativeMessagingHosts/sitewake.json`);
  expect(places('win32', 'Vivaldi')).toEqual(['HKCU\\Software\\Google\\Chrome\\NativeMessagingHosts\\sitewake']);
  expect(places('win32', 'Firefox')).toEqual(['HKCU\\Software\\Mozilla\\NativeMessagingHosts\\sitewake']);

  const home = scratch({
    'Applications/Vivaldi.app/Contents/MacOS/Vivaldi': '',
    'Microsoft/Edge/Application/msedge.exe': '',
  });
  const found = (platform) => browsersFound({ platform, home, env: { PROGRAMFILES: home } }).map(({ name }) => name);
  expect([found('darwin'), found('win32')]).toEqual([['Vivaldi'], ['Edge']]);
});

test('without a browser or a display, the commands say what to do instead', async () => {
  expect((await sitewake(['install'], { env: NO_PROGRAMS })).stderr).toContain('Install one of Chromium, Chrome');
  expect(await sitewake(['open'], { env: NO_PROGRAMS })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/No Chromium-family browser.*\n.*sitewake --help/),
  });
  expect(await sitewake(['open'], { env: { DISPLAY: '', WAYLAND_DISPLAY: '' } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no display'),
  });
});
