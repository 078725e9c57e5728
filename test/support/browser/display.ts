import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { need } from '../prerequisites.js';
import { scratch } from '../scratch.ts';

export const SCREEN = { width: 1400, height: 1000 };

export type Display = Awaited<ReturnType<typeof startDisplay>>;

/** An X display of the test's own, with a real pointer and keyboard. */
export async function startDisplay() {
  need('xvfb', 'xdotool');
  const folder = scratch();
  const screen = ['-screen', '0', `${SCREEN.width}x${SCREEN.height}x24`, '-fbdir', folder];
  // Without -noreset it restarts when its last client leaves, and drops a client that connects just then.
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-noreset', '-nolisten', 'tcp', '-nocursor', ...screen]);
  const name = `:${String((await once(xvfb.stdout, 'data'))[0]).trim()}`;
  const xdotool = (...args: (string | number)[]) =>
    promisify(execFile)('xdotool', args.map(String), { env: { ...process.env, DISPLAY: name } });
  return {
    name,
    xdotool,

    /** The boxes of the visible windows that have no title, as menus and notifications are, from left to right. */
    async untitledWindows() {
      const search = ['search', '--onlyvisible', '--maxdepth', 1, '--name', '^$', 'getwindowgeometry', '%@'];
      const { stdout } = await xdotool(...search);
      return [...stdout.matchAll(/Position: (\d+),(\d+).*\s+Geometry: (\d+)x(\d+)/g)]
        .map((match) => match.slice(1).map(Number))
        .map(([x, y, width, height]) => ({ x, y, width, height }))
        .filter(({ width }) => width < SCREEN.width)
        .sort((a, b) => a.x - b.x);
    },

    /** What the screen shows now, as a function from a point to its colour, such as 0xffffff. */
    screenshot() {
      const file = readFileSync(join(folder, 'Xvfb_screen0'));
      const pixels = file.subarray(-SCREEN.width * SCREEN.height * 4);
      return (x: number, y: number) => pixels.readUIntLE((y * SCREEN.width + x) * 4, 3);
    },

    stop: () => xvfb.kill(),
  };
}
