import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { CHROMIUM_EXTENSION_ID } from '../../shared/identity.ts';
import { messageOf } from '../../shared/trouble.ts';
import type { Devtools } from './devtools-pipe.ts';
import { extensionFolder } from './wrapper.ts';

const PATH = extensionFolder('chromium');
/** The `creation_flags` bit of an extension that came by `Extensions.loadUnpacked`, which the next start forgets. */
const TEMPORARY_FLAG = 1 << 15;
const entry = v.object({ path: v.literal(PATH), location: v.literal(4), creation_flags: v.number() });
const preferences = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ extensions: v.object({ settings: v.object({ [CHROMIUM_EXTENSION_ID]: entry }) }) }),
);

/** Whether the profile loads the extension by itself, as after "Load unpacked". */
export async function keepsExtension(profile: string): Promise<boolean> {
  for (const name of ['Preferences', 'Secure Preferences']) {
    const read = v.safeParse(preferences, await readFile(join(profile, 'Default', name), 'utf8').catch(() => ''));
    if (read.success) return !(read.output.extensions.settings[CHROMIUM_EXTENSION_ID].creation_flags & TEMPORARY_FLAG);
  }
  return false;
}

/** Whether the extension's background starts within `ms`. */
export async function extensionStarts(devtools: Devtools, ms: number): Promise<boolean> {
  for (const deadline = performance.now() + ms; performance.now() < deadline; await sleep(25)) {
    const { targetInfos } = await devtools<{ targetInfos: { url: string }[] }>('Target.getTargets');
    if (targetInfos.some(({ url }) => url.startsWith(`chrome-extension://${CHROMIUM_EXTENSION_ID}/`))) return true;
  }
  return false;
}

/** Loads the extension over DevTools, for a browser that ignores `--load-extension`. Returns advice for the user. */
export async function loadExtension(devtools: Devtools): Promise<string> {
  const byHand = `open chrome://extensions, turn on "Developer mode", choose "Load unpacked" and pick ${PATH}`;
  try {
    await devtools('Extensions.loadUnpacked', { path: PATH });
    return `Loaded this way, Sitewake keeps your data but must ask for each site again after a restart. To end that, ${byHand}`;
  } catch (error) {
    return `The browser did not load the extension (${messageOf(error)}). To add it, ${byHand}`;
  }
}
