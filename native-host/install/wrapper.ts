import { realpathSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { DATA_FOLDER } from '../files/folders.ts';
import { writeAtomically } from '../files/write.ts';
import type { BrowserInfo, SystemInfo } from './browsers.ts';

/** The built command, whatever link it was called by. */
export const COMMAND_FILE: string = realpathSync(process.argv[1] ?? '');

export function extensionFolder(family: BrowserInfo['family']): string {
  return join(COMMAND_FILE, '../..', family);
}

/** Holds nothing but what `sitewake install` wrote. */
export const HOST_FOLDER: string = join(DATA_FOLDER, 'host');
/** The script that browsers start. They give it a minimal PATH, so it names Node by its full path. */
export const WRAPPER: string = join(HOST_FOLDER, process.platform === 'win32' ? 'sitewake-host.cmd' : 'sitewake-host');

interface LaunchCommand extends Pick<SystemInfo, 'platform' | 'env'> {
  readonly node: string;
  readonly file: string;
}

export const THIS_LAUNCH: LaunchCommand = {
  platform: process.platform,
  env: process.env,
  node: process.execPath,
  file: COMMAND_FILE,
};

export function shellQuote(word: string, platform = process.platform): string {
  // A backslash at the end would escape the closing quote.
  if (platform === 'win32') return `"${word.replace(/\\+$/, '$&$&')}"`;
  return /^[\w/.+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Starts this Sitewake, on the same data, from a program that has none of the user's environment. */
export function standaloneCommand({ platform, env, node, file }: LaunchCommand = THIS_LAUNCH): string {
  const folders = ['XDG_CONFIG_HOME', 'XDG_DATA_HOME'].flatMap((name) => {
    const value = env[name];
    return value && platform !== 'win32' ? `${name}=${shellQuote(value, platform)}` : [];
  });
  // Homebrew removes a version's folder at each upgrade, and keeps a link to the current one.
  const lasting = node.replace(/\/Cellar\/(node[^/]*)\/[^/]+(?=\/bin\/node$)/, '/opt/$1');
  const words = [lasting, file].map((word) => shellQuote(word, platform));
  return [...(folders.length > 0 ? ['/usr/bin/env', ...folders] : []), ...words].join(' ');
}

export function wrapperScript(launch: LaunchCommand, words = 'host'): string {
  const command = `${standaloneCommand(launch)} ${words}`;
  if (launch.platform !== 'win32') return `#!/bin/sh\nexec ${command}\n`;
  return [
    '@echo off',
    // So that an exclamation mark in a path stays.
    'setlocal DisableDelayedExpansion',
    // So that the next line is read as UTF-8. Without its own input, chcp would eat the browser's first message.
    '"%SystemRoot%\\System32\\chcp.com" 65001 >nul <nul',
    `${command.replaceAll('%', '%%')}\r\n`,
  ].join('\r\n');
}

export async function writeWrapper(): Promise<void> {
  await writeAtomically(WRAPPER, wrapperScript(THIS_LAUNCH));
  await chmod(WRAPPER, 0o755);
}
