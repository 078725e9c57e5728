import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CHROMIUM_EXTENSION_ID } from '../../shared/identity.ts';
import { DATA_FOLDER } from '../files/folders.ts';
import { namesIn } from '../files/paths.ts';
import { writeAtomically } from '../files/write.ts';
import { profileRegistration, type Registration, register } from './registration.ts';

/** One for each browser, since they cannot read each other's. */
const PROFILES = join(DATA_FOLDER, 'profiles');

export function profileFor(program: string): string {
  return join(PROFILES, basename(program, '.exe'));
}

/** Prepares the profile of `sitewake open`: registers the host and, the first time, pins the toolbar button. */
export async function prepareProfile(profile: string): Promise<void> {
  const preferences = join(profile, 'Default', 'Preferences');
  if (!existsSync(preferences)) {
    const pinned = { extensions: { pinned_extensions: [CHROMIUM_EXTENSION_ID] } };
    await writeAtomically(preferences, JSON.stringify(pinned), { secret: true });
  }
  await register(profileRegistration(profile));
}

export async function managedProfileRegistrations(): Promise<Registration[]> {
  const names = await namesIn(PROFILES);
  return names.map((name) => profileRegistration(join(PROFILES, name)));
}
