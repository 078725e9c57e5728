import { execFile } from 'node:child_process';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CHROMIUM_EXTENSION_ID, FIREFOX_EXTENSION_ID, HOST_NAME } from '../../shared/identity.ts';
import { ifMissing } from '../files/system-error.ts';
import { writeAtomically } from '../files/write.ts';
import { type BrowserInfo, foldersOf, type SystemInfo } from './browsers.ts';
import { HOST_FOLDER, WRAPPER } from './wrapper.ts';

/** One place where a browser looks for the host: a manifest file and, on Windows, the registry key that names it. */
export interface Registration {
  readonly family: BrowserInfo['family'];
  readonly file: string;
  readonly key?: string;
}

const reg = (...args: string[]): Promise<{ stdout: string }> => promisify(execFile)('reg', args, { windowsHide: true });

/** A Chromium that was started with `--user-data-dir` looks in that folder. */
export function profileRegistration(folder: string): Registration {
  return { family: 'chromium', file: join(folder, 'NativeMessagingHosts', `${HOST_NAME}.json`) };
}

export function registrationsOf(browser: BrowserInfo, system: SystemInfo): Registration[] {
  const { family, windows } = browser;
  if (system.platform === 'win32') {
    const key = `HKCU\\Software\\${windows[1]}\\NativeMessagingHosts\\${HOST_NAME}`;
    return [{ family, file: join(HOST_FOLDER, `${family}.json`), key }];
  }
  const hosts =
    family === 'firefox' && system.platform !== 'darwin' ? 'native-messaging-hosts' : 'NativeMessagingHosts';
  return foldersOf(browser, system).map((folder) => ({ family, file: join(folder, hosts, `${HOST_NAME}.json`) }));
}

function manifestText(family: BrowserInfo['family']): string {
  const callers =
    family === 'firefox'
      ? { allowed_extensions: [FIREFOX_EXTENSION_ID] }
      : { allowed_origins: [`chrome-extension://${CHROMIUM_EXTENSION_ID}/`] };
  const manifest = { name: HOST_NAME, description: 'Sitewake host', path: WRAPPER, type: 'stdio', ...callers };
  return `${JSON.stringify(manifest, undefined, 2)}\n`;
}

export async function register({ family, file, key }: Registration): Promise<void> {
  await writeAtomically(file, manifestText(family));
  if (key) await reg('add', key, '/ve', '/t', 'REG_SZ', '/d', file, '/f');
}

export async function registrationState({ family, file, key }: Registration): Promise<'valid' | 'missing' | 'wrong'> {
  if (key && !(await reg('query', key, '/ve').catch(() => undefined))) return 'missing';
  const text = await readFile(file, 'utf8').catch(ifMissing);
  if (text === undefined) return 'missing';
  return text === manifestText(family) ? 'valid' : 'wrong';
}

export async function unregister({ file, key }: Registration): Promise<void> {
  // It fails when there is no such key.
  if (key) await reg('delete', key, '/f').catch(() => undefined);
  await rm(file, { force: true });
}
