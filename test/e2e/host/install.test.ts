import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BROWSERS, installedBrowsers } from '../../../native-host/install/browsers.ts';
import { registrationsOf } from '../../../native-host/install/registration.ts';
import { shellQuote, wrapperScript } from '../../../native-host/install/wrapper.ts';
import { CHROMIUM_EXTENSION_ID, FIREFOX_EXTENSION_ID } from '../../../shared/identity.ts';
import { sitewake } from '../../support/command.ts';
import { scratch } from '../../support/scratch.ts';

const NO_PROGRAMS = { PATH: '/nowhere' };
const HOME = "Ann O'Neil $100% Zoë";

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

test.each([
  ['Chromium', '.config/chromium/NativeMessagingHosts', ['Chromium'], 'Chromium'],
  ['Chrome', '.config/google-chrome/NativeMessagingHosts', ['Google/Chrome'], 'Google\\Chrome'],
  ['Edge', '.config/microsoft-edge/NativeMessagingHosts', ['Microsoft Edge'], 'Microsoft\\Edge'],
  [
    'Brave',
    '.config/BraveSoftware/Brave-Browser/NativeMessagingHosts',
    ['BraveSoftware/Brave-Browser', 'Google/Chrome'],
    'Google\\Chrome',
  ],
  ['Vivaldi', '.config/vivaldi/NativeMessagingHosts', ['Vivaldi'], 'Google\\Chrome'],
  ['Firefox', '.mozilla/native-messaging-hosts', ['Mozilla'], 'Mozilla'],
])('%s is registered where it looks on each system', (name, linux, mac, windows) => {
  const browser = BROWSERS.find((each) => each.name === name);
  const places = (platform) =>
    registrationsOf(browser, { platform, home: '/h', env: {} }).map(({ file, key }) => key ?? file);
  expect(['linux', 'darwin', 'win32'].map(places)).toEqual([
    [`/h/${linux}/sitewake.json`],
    mac.map((folder) => `/h/Library/Application Support/${folder}/NativeMessagingHosts/sitewake.json`),
    [`HKCU\\Software\\${windows}\\NativeMessagingHosts\\sitewake`],
  ]);
});

test('the start script of Linux and macOS passes any path on as it is', () => {
  const path = fc
    .string({ unit: fc.constantFrom(...' \'"$%`\\!*&\nä語a'), minLength: 1 })
    .map((name) => `/Users/${name}`);
  const node = join(
    scratch({ "Zoë's $100%/node": '#!/bin/sh\nprintf "%s|" "$XDG_DATA_HOME" "$@"' }),
    "Zoë's $100%/node",
  );
  chmodSync(node, 0o755);
  const passesOn = fc.property(path, path, (file, data) => {
    const script = wrapperScript({ platform: 'darwin', env: { XDG_DATA_HOME: data }, node, file });
    expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(`${data}|${file}|host|`);
  });
  fc.assert(passesOn, { numRuns: 30 });
  const brewed = { platform: 'darwin', env: {}, node: '/opt/homebrew/Cellar/node@22/22.1.0/bin/node', file: '/s.js' };
  expect(wrapperScript(brewed)).toContain("exec '/opt/homebrew/opt/node@22/bin/node' /s.js host");
});

test('the start script of Windows is silent, and turns to UTF-8 before it names a path', () => {
  const [node, file] = ['C:\\Program Files (x86)\\node.exe', 'C:\\Users\\Zoë & 語 100%!\\sitewake.js'];
  expect(wrapperScript({ platform: 'win32', env: { XDG_DATA_HOME: '/x' }, node, file }).split('\r\n')).toEqual([
    '@echo off',
    'setlocal DisableDelayedExpansion',
    expect.stringMatching(/chcp.com" 65001 >nul <nul$/),
    '"C:\\Program Files (x86)\\node.exe" "C:\\Users\\Zoë & 語 100%%!\\sitewake.js" host',
    '',
  ]);
  expect(shellQuote('D:\\', 'win32')).toBe('"D:\\\\"');
});

test('browsers are found among the applications of macOS and Windows', () => {
  const home = scratch({
    'Applications/Vivaldi.app/Contents/MacOS/Vivaldi': '',
    'Microsoft/Edge/Application/msedge.exe': '',
  });
  const found = (platform) =>
    installedBrowsers({ platform, home, env: { PROGRAMFILES: home } }).map(({ name }) => name);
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
