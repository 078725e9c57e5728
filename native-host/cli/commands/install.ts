import { resolve } from 'node:path';
import type { Command } from 'commander';
import { Trouble } from '../../../shared/trouble.ts';
import { BROWSERS, installedBrowsers, THIS_SYSTEM } from '../../install/browsers.ts';
import { profileRegistration, register, registrationsOf } from '../../install/registration.ts';
import { extensionFolder, writeWrapper } from '../../install/wrapper.ts';
import { isScheduleOn } from '../../schedule/files.ts';
import { writeScheduleScript } from '../../schedule/switch.ts';
import { printLine } from '../output/print.ts';

export function define(command: Command): void {
  command.option('--profile <dir>', 'also for a browser that is started with --user-data-dir=<dir>').action(install);
}

async function install({ profile }: { profile?: string }): Promise<void> {
  const browsers = installedBrowsers(THIS_SYSTEM);
  if (browsers.length === 0 && !profile) {
    const names = BROWSERS.map(({ name }) => name).join(', ');
    throw new Trouble('no-browser', `No browser was found. Install one of ${names}, then run this again.`);
  }
  await writeWrapper();
  // The scheduler's script names Node and Sitewake too.
  if (isScheduleOn()) await writeScheduleScript();
  for (const browser of browsers) {
    for (const registration of registrationsOf(browser, THIS_SYSTEM)) await register(registration);
    printLine(`Registered the host with ${browser.name}.`);
  }
  if (profile) {
    await register(profileRegistration(resolve(profile)));
    printLine(`Registered the host with the profile ${resolve(profile)}.`);
  }
  const chromiums = browsers.filter(({ family }) => family === 'chromium').map(({ name }) => name);
  if (chromiums.length > 0) {
    printLine(`\nTo add the extension to ${chromiums.join(' or ')}:`);
    printLine('  open chrome://extensions, turn on "Developer mode", choose "Load unpacked" and pick');
    printLine(`  ${extensionFolder('chromium')}`);
  }
  if (browsers.length > chromiums.length) {
    printLine('\nTo add it to Firefox until its next restart:');
    printLine('  open about:debugging#/runtime/this-firefox, choose "Load Temporary Add-on" and pick manifest.json in');
    printLine(`  ${extensionFolder('firefox')}`);
  }
}
