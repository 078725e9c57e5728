import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { DATA_FOLDER } from '../files/folders.ts';
import { writeWhole } from '../files/write.ts';
import { COMMAND_FILE } from './own-files.ts';

const ON_WINDOWS = process.platform === 'win32';

/** Holds nothing but what `sitewake install` wrote. */
export const HOST_FOLDER: string = join(DATA_FOLDER, 'host');
/** What browsers start. They give it a bare PATH, so it names Node in full. */
export const WRAPPER: string = join(HOST_FOLDER, ON_WINDOWS ? 'sitewake-host.cmd' : 'sitewake-host');

export function shellWord(word: string): string {
  if (ON_WINDOWS) return `"${word}"`;
  return /^[\w/.+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Starts this Sitewake, on the same data, from a program that has none of the user's environment. */
export function bareCommand(): string {
  const folders = ['XDG_CONFIG_HOME', 'XDG_DATA_HOME'].flatMap((name) => {
    const value = process.env[name];
    return value && !ON_WINDOWS ? `${name}=${shellWord(value)}` : [];
  });
  const settings = folders.length > 0 ? ['/usr/bin/env', ...folders] : [];
  return [...settings, shellWord(process.execPath), shellWord(COMMAND_FILE)].join(' ');
}

export async function writeWrapper(): Promise<void> {
  const script = ON_WINDOWS
    ? `@echo off\r\n"%SystemRoot%\\System32\\chcp.com" 65001 >nul <nul\r\n${bareCommand().replaceAll('%', '%%')} host\r\n`
    : `#!/bin/sh\nexec ${bareCommand()} host\n`;
  await writeWhole(WRAPPER, script);
  await chmod(WRAPPER, 0o755);
}
