import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import which from 'which';
import { Trouble } from '../../../shared/trouble.ts';
import { CHROMIUMS, chromiumPrograms, THIS_SYSTEM } from '../../install/browsers.ts';
import { launchBrowser } from '../../install/launch-browser.ts';
import { prepareProfile, profileFor } from '../../install/managed-profile.ts';
import { register, registrationsOf } from '../../install/registration.ts';
import { extensionFolder, writeWrapper } from '../../install/wrapper.ts';
import { printLine, warn } from '../output/print.ts';

const WITHOUT_BROWSER =
  'The commands need no browser: try "sitewake --help" (in a checkout, "node dist/host/sitewake.js --help").';

export function define(command: Command): void {
  command
    .argument('[flags...]', 'flags for the browser, after --')
    .option('--browser <program>', 'the Chromium-family browser to use')
    .action(open);
}

function findProgram(named?: string): string {
  if (named) {
    const program = which.sync(named, { nothrow: true });
    if (program) return program;
    throw new Trouble('no-browser', `There is no program "${named}". Give the browser's full path.`);
  }
  const programs = chromiumPrograms();
  // The user's watches live in the profile, so a browser that was installed since must not take over.
  const program = programs.find((each) => existsSync(profileFor(each))) ?? programs[0];
  if (program) return program;
  const names = CHROMIUMS.map(({ name }) => name).join(', ');
  const advice = `Install one of ${names}, or name yours with --browser. For Firefox, run "sitewake install".`;
  throw new Trouble('no-browser', `No Chromium-family browser was found. ${advice}\n${WITHOUT_BROWSER}`);
}

async function open(flags: string[], options: { browser?: string }): Promise<void> {
  const program = findProgram(options.browser);
  const { platform, env } = THIS_SYSTEM;
  if (platform !== 'darwin' && platform !== 'win32' && !env.DISPLAY && !env.WAYLAND_DISPLAY) {
    const advice = 'Run this on a desktop, or connect with "ssh -X".';
    throw new Trouble('no-display', `There is no display to open a browser on. ${advice}\n${WITHOUT_BROWSER}`);
  }
  if (!existsSync(extensionFolder('chromium'))) {
    throw new Trouble('not-built', `${extensionFolder('chromium')} is missing. Run "npm run build" first.`);
  }
  const profile = profileFor(program);
  await writeWrapper();
  await prepareProfile(profile);
  // On Windows browsers ask the registry alone, and all of these fall back on Chrome's key.
  for (const browser of platform === 'win32' ? CHROMIUMS : []) {
    for (const registration of registrationsOf(browser, THIS_SYSTEM)) await register(registration);
  }
  printLine(`Opening ${program} with Sitewake. Its profile is kept in ${profile}.`);
  printLine('Visit a page and click the Sitewake button in the toolbar. Close the browser to end this command.');
  await launchBrowser(program, profile, flags, warn);
}
