import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';

export interface BrowserInfo {
  readonly name: string;
  readonly family: 'chromium' | 'firefox';
  /** The names of its program on Linux. */
  readonly programs: readonly string[];
  /** Its folder under `~/.config`, or for Firefox under `~`. */
  readonly linux: string;
  /** Its application, then the folders under `Application Support` that it reads hosts from, its own first. */
  readonly mac: readonly [application: string, ...folders: string[]];
  /** Its program under Program Files or Local AppData, and its key under `HKCU\Software`. */
  readonly windows: readonly [program: string, key: string];
}

/** In the order in which `sitewake open` prefers them. */
export const BROWSERS: readonly BrowserInfo[] = [
  {
    name: 'Chromium',
    family: 'chromium',
    programs: ['chromium', 'chromium-browser'],
    linux: 'chromium',
    mac: ['Chromium', 'Chromium'],
    windows: ['Chromium/Application/chrome.exe', 'Chromium'],
  },
  {
    name: 'Chrome',
    family: 'chromium',
    programs: ['google-chrome', 'google-chrome-stable'],
    linux: 'google-chrome',
    mac: ['Google Chrome', 'Google/Chrome'],
    windows: ['Google/Chrome/Application/chrome.exe', 'Google\\Chrome'],
  },
  {
    name: 'Edge',
    family: 'chromium',
    programs: ['microsoft-edge', 'microsoft-edge-stable'],
    linux: 'microsoft-edge',
    mac: ['Microsoft Edge', 'Microsoft Edge'],
    windows: ['Microsoft/Edge/Application/msedge.exe', 'Microsoft\\Edge'],
  },
  {
    name: 'Brave',
    family: 'chromium',
    programs: ['brave-browser', 'brave'],
    linux: 'BraveSoftware/Brave-Browser',
    mac: ['Brave Browser', 'BraveSoftware/Brave-Browser', 'Google/Chrome'],
    windows: ['BraveSoftware/Brave-Browser/Application/brave.exe', 'Google\\Chrome'],
  },
  {
    name: 'Vivaldi',
    family: 'chromium',
    programs: ['vivaldi', 'vivaldi-stable'],
    linux: 'vivaldi',
    mac: ['Vivaldi', 'Vivaldi'],
    windows: ['Vivaldi/Application/vivaldi.exe', 'Google\\Chrome'],
  },
  {
    name: 'Firefox',
    family: 'firefox',
    programs: ['firefox', 'firefox-esr'],
    linux: '.mozilla',
    mac: ['Firefox', 'Mozilla'],
    windows: ['Mozilla Firefox/firefox.exe', 'Mozilla'],
  },
];

/** The facts about a computer that decide where its browsers are. */
export interface SystemInfo {
  readonly platform: NodeJS.Platform;
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
}

export const THIS_SYSTEM: SystemInfo = { platform: process.platform, home: homedir(), env: process.env };

export function programOf(
  { programs, mac, windows }: BrowserInfo,
  { platform, home, env }: SystemInfo,
): string | undefined {
  if (platform === 'darwin') {
    const inside = `${mac[0]}.app/Contents/MacOS/${mac[0]}`;
    return ['/', home].map((root) => join(root, 'Applications', inside)).find(existsSync);
  }
  if (platform === 'win32') {
    const roots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA];
    return roots.flatMap((root) => (root ? join(root, windows[0]) : [])).find(existsSync);
  }
  return programs.flatMap((name) => which.sync(name, { nothrow: true, path: env.PATH }) ?? [])[0];
}

/** The folders that hold a browser's settings, its own first. Windows has the registry instead. */
export function foldersOf({ family, linux, mac }: BrowserInfo, { platform, home, env }: SystemInfo): string[] {
  if (platform === 'win32') return [];
  if (platform === 'darwin') return mac.slice(1).map((folder) => join(home, 'Library/Application Support', folder));
  return [join(family === 'firefox' ? home : env.XDG_CONFIG_HOME || join(home, '.config'), linux)];
}

export function installedBrowsers(system: SystemInfo): BrowserInfo[] {
  return BROWSERS.filter((browser) => programOf(browser, system) || existsSync(foldersOf(browser, system)[0] ?? ''));
}

export const CHROMIUMS = BROWSERS.filter(({ family }) => family === 'chromium');

/** The installed ones, the preferred first. */
export function chromiumPrograms(): string[] {
  return CHROMIUMS.flatMap((browser) => programOf(browser, THIS_SYSTEM) ?? []);
}
