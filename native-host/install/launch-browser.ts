import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Trouble } from '../../shared/trouble.ts';
import { type Devtools, devtoolsOf } from './devtools-pipe.ts';
import { extensionStarts, keepsExtension, loadExtension } from './load-extension.ts';
import { extensionFolder } from './wrapper.ts';

const TRIAL_MS = 30_000;
const PIPE = '--remote-debugging-pipe';

function launch(program: string, profile: string, flags: readonly string[]): ChildProcess {
  const common = [
    `--user-data-dir=${profile}`,
    `--load-extension=${extensionFolder('chromium')}`,
    '--no-first-run',
    '--no-default-browser-check',
    // Chromium refuses to run as root with its sandbox.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  return spawn(program, [...common, ...flags], { stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'] });
}

/** Undefined when the browser ends first, as it does after handing over to a window that is already open. */
async function connect(browser: ChildProcess): Promise<Devtools | undefined> {
  const devtools = devtoolsOf(browser);
  return (await devtools('Browser.getVersion').catch(() => undefined)) ? devtools : undefined;
}

/** Branded Chrome silently ignores `--load-extension`, and others may follow. A headless test run finds out. */
async function obeysLoadExtension(program: string): Promise<boolean> {
  const profile = await mkdtemp(join(tmpdir(), 'sitewake-trial-'));
  const browser = launch(program, profile, ['--headless', PIPE, '--use-mock-keychain', 'about:blank']);
  browser.stderr?.resume();
  const ended = once(browser, 'exit').catch(() => undefined);
  const began = performance.now();
  // A computer that is slow to start the browser is slow to start the extension.
  const timeoutMs = (): number => Math.max(2000, 5 * (performance.now() - began));
  const trial = connect(browser).then((devtools) => devtools !== undefined && extensionStarts(devtools, timeoutMs()));
  const obeys = await Promise.race([trial.catch(() => false), sleep(TRIAL_MS, false, { ref: false })]);
  for (const pipe of browser.stdio) pipe?.destroy();
  browser.kill();
  // Its helper processes may still be writing there, and a leftover in the temporary folder harms nothing.
  void ended.then(() => rm(profile, { recursive: true, force: true, maxRetries: 5 })).catch(() => undefined);
  return obeys;
}

/** Runs the browser on `profile` with the extension loaded, until the user closes it. */
export async function launchBrowser(
  program: string,
  profile: string,
  flags: readonly string[],
  onAdvice: (advice: string) => void,
): Promise<void> {
  // The pipe tells every site that the browser is automated, so it is used only where nothing else loads the extension.
  const piped = !(await keepsExtension(profile)) && !(await obeysLoadExtension(program));
  const browser = launch(program, profile, [...flags, ...(piped ? [PIPE, '--enable-unsafe-extension-debugging'] : [])]);
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => browser.kill());
  let stderrTail = '';
  browser.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderrTail = (stderrTail + text).slice(-1000);
  });
  const loaded = piped && connect(browser).then((devtools) => devtools && loadExtension(devtools).then(onAdvice));
  const stderrClosed = new Promise((done) => browser.stderr?.once('close', done));
  const [[status]] = await Promise.all([once(browser, 'exit'), loaded]);
  // Output may arrive after the exit. The wait is limited, as a child process may keep the pipe open.
  if (status) await Promise.race([stderrClosed, sleep(2000, undefined, { ref: false })]);
  for (const pipe of browser.stdio) pipe?.destroy();
  if (status && !browser.killed) {
    throw new Trouble('browser-failed', `${program} ended with status ${status}. It said:\n${stderrTail.trim()}`);
  }
}
