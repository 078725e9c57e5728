import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { DATA_FOLDER, LIBRARY_FOLDER } from '../../files/folders.ts';
import { BROWSERS, THIS_SYSTEM } from '../../install/browsers.ts';
import { managedProfileRegistrations } from '../../install/managed-profile.ts';
import { profileRegistration, registrationState, registrationsOf, unregister } from '../../install/registration.ts';
import { HOST_FOLDER } from '../../install/wrapper.ts';
import { SCHEDULE_FOLDER } from '../../schedule/files.ts';
import { turnOff } from '../../schedule/switch.ts';
import { printLine } from '../output/print.ts';

export function define(command: Command): void {
  command.option('--profile <dir>', 'also for a profile that was given to "sitewake install"').action(uninstall);
}

async function uninstall({ profile }: { profile?: string }): Promise<void> {
  const registrations = [
    ...BROWSERS.flatMap((browser) => registrationsOf(browser, THIS_SYSTEM)),
    ...(await managedProfileRegistrations()),
    ...(profile ? [profileRegistration(resolve(profile))] : []),
  ];
  // Read all states before removing any, since browsers share files and keys.
  const states = await Promise.all(registrations.map(registrationState));
  const present = registrations.filter((_, index) => states[index] !== 'missing');
  for (const registration of registrations) await unregister(registration);
  for (const place of new Set(present.map(({ key, file }) => key ?? file))) printLine(`Removed ${place}`);
  await rm(HOST_FOLDER, { recursive: true, force: true });
  if (existsSync(SCHEDULE_FOLDER)) {
    await turnOff();
    printLine('The schedule is off, and the pages and secrets that were copied for it are deleted.');
  }
  printLine(`No browser can start the host now. Your data stays in ${DATA_FOLDER} and ${LIBRARY_FOLDER}.`);
  printLine(
    'Removing the extension from a browser erases what it stores there, so save a backup in its Settings first.',
  );
}
