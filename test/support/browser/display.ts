import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { need } from '../prerequisites.js';

/** An X display of the test's own, with a real pointer and keyboard. */
export async function startDisplay() {
  need('xvfb', 'xdotool');
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1400x1000x24']);
  const name = `:${String((await once(xvfb.stdout, 'data'))[0]).trim()}`;
  return {
    name,
    xdotool: (...args: (string | number)[]) =>
      promisify(execFile)('xdotool', args.map(String), { env: { ...process.env, DISPLAY: name } }),
    stop: () => xvfb.kill(),
  };
}
