import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserInfo } from './browsers.ts';

/** The built command, whatever link it was called by. */
export const COMMAND_FILE: string = realpathSync(process.argv[1] ?? '');

export function extensionFolder(family: BrowserInfo['family']): string {
  return join(COMMAND_FILE, '../..', family);
}
