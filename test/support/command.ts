import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { need } from './prerequisites.js';
import { environmentAt, scratch } from './scratch.ts';

export const SITEWAKE = resolve(import.meta.dirname, '../../dist/host/sitewake.js');

interface Options {
  cwd?: string;
  home?: string;
  env?: Record<string, string>;
}

/** Starts a program. Await it for the outcome, or use `child` to signal it first. */
export function start(program: string, args: string[], { home = scratch(), cwd = home, env }: Options = {}) {
  const child = spawn(program, args, { cwd, env: { ...environmentAt(home), ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const outcome = new Promise<{ status: number | null; stdout: string; stderr: string }>((done, fail) => {
    child.on('error', fail).on('close', (status) => done({ status, ...output }));
  });
  return Object.assign(outcome, { child, output });
}

/** Runs the built command, in a home of its own unless one is given. */
export function sitewake(args: string[], options?: Options) {
  return start(process.execPath, [SITEWAKE, ...args], options);
}

/** As `sitewake`, on a terminal. All that it prints is in `stdout`. */
export function inTerminal(args: string[], options?: Options) {
  need('python3');
  return start(
    '/usr/bin/python3',
    ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', process.execPath, SITEWAKE, ...args],
    options,
  );
}
