import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from 'puppeteer-core/internal/cdp/Connection.js';
import { PipeTransport } from 'puppeteer-core/internal/node/PipeTransport.js';
import { LIMITS } from '../../shared/limits.ts';
import { Trouble } from '../../shared/trouble.ts';
import { tryOrUndefined } from '../../shared/try-or-undefined.ts';
import { browserFlags } from './flags.ts';
import { BROWSER_USER, createProfile, sweepProfiles } from './profile.ts';

export interface BrowserProcess {
  readonly connection: Connection;
  readonly isRunning: boolean;
  /** An idle browser does not keep Node from exiting. */
  setBusy(isBusy: boolean): void;
  close(): Promise<void>;
}

const IS_WINDOWS = process.platform === 'win32';

/**
 * Starts a headless browser on a throwaway profile. Only puppeteer's connection is used: its `Page` tracks every frame,
 * script and request, which costs more than drawing a small page. If this process is killed, the pipe closes, and the
 * browser ends by itself.
 */
export async function launch(program: string): Promise<BrowserProcess> {
  const swept = sweepProfiles();
  const profile = createProfile();
  const child = spawn(program, browserFlags(profile.folder), {
    ...BROWSER_USER,
    cwd: profile.folder,
    env: environmentIn(profile.folder),
    // In a group of its own, it is not hit by Ctrl-C, and one signal ends all its processes.
    detached: !IS_WINDOWS,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const pipes = child.stdio.slice(2) as [Socket, Socket, Socket];
  let said = '';
  pipes[0].setEncoding('utf8').on('data', (text: string) => {
    said = (said + text).slice(-1000);
  });
  let isRunning = true;
  const ended = new Promise<void>((resolve) => {
    child.once('exit', () => resolve());
    child.once('error', (error) => {
      said = error.message;
      resolve();
    });
  });
  const connection = new Connection('', new PipeTransport(pipes[1], pipes[2]), 0, 0);

  function kill(): void {
    const { pid } = child;
    if (isRunning && pid) tryOrUndefined(() => process.kill(IS_WINDOWS ? pid : -pid, 'SIGKILL'));
    isRunning = false;
  }
  function cleanUp(): void {
    kill();
    profile.remove();
  }
  function setBusy(isBusy: boolean): void {
    for (const handle of [child, ...pipes]) handle[isBusy ? 'ref' : 'unref']();
  }
  process.once('exit', cleanUp);
  const closed = ended.then(async () => {
    cleanUp();
    process.off('exit', cleanUp);
    for (const pipe of pipes) pipe.destroy();
    await swept;
  });
  function close(): Promise<void> {
    if (isRunning) setBusy(true);
    kill();
    return closed;
  }

  const started = connection.send('Browser.getVersion').catch(() => ended);
  if (!(await Promise.race([started, ended, sleep(LIMITS.pageMs, undefined, { ref: false })]))) {
    await close();
    throw launchTrouble(program, said);
  }
  return {
    connection,
    get isRunning(): boolean {
      return isRunning && !connection._closed;
    },
    setBusy,
    close,
  };
}

/** On Linux the browser gets no display, session bus or secrets, and writes nothing outside the profile. */
function environmentIn(profile: string): NodeJS.ProcessEnv {
  if (process.platform !== 'linux') return process.env;
  const kept = Object.entries(process.env).filter(([name]) =>
    /^(PATH|LANG|LANGUAGE|LC_\w+|TZ|LD_LIBRARY_PATH)$/.test(name),
  );
  // It makes a socket two levels down, and a socket's path has 107 bytes at most. The profile is its working folder.
  const temporary = Buffer.byteLength(profile) > 60 ? '/proc/self/cwd' : profile;
  return { ...Object.fromEntries(kept), HOME: profile, TMPDIR: temporary, DBUS_SESSION_BUS_ADDRESS: 'disabled:' };
}

function launchTrouble(program: string, said: string): Trouble {
  const cause = /sandbox|namespace/i.test(said)
    ? "Its sandbox does not work here, and Sitewake draws no page without it. Allow user namespaces, or install the browser's sandbox helper (Debian: chromium-sandbox)."
    : `It said: ${said.trim().split('\n').at(-1) || 'nothing'}`;
  return new Trouble('browser-failed', `${program} did not start. ${cause}`);
}
