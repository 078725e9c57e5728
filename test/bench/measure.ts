import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { start } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median milliseconds of each contender. They take turns, so that a busy moment hits all alike. */
export async function race<Name extends string>(contenders: Record<Name, () => unknown>, runs = 3) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let run = 0; run < runs; run++) {
    for (const [name, work] of Object.entries<() => unknown>(contenders)) {
      const began = performance.now();
      await work();
      times[name].push(performance.now() - began);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)])) as Record<Name, number>;
}

/** Runs a program, and adds its time and peak memory to the outcome. */
export async function measured(program: string, args: string[], options?: Parameters<typeof start>[2]) {
  const file = join(scratch(), 'memory');
  const began = performance.now();
  const outcome = await start('/usr/bin/time', ['-q', '-f', '%M', '-o', file, program, ...args], options);
  return { ...outcome, ms: performance.now() - began, megabytes: Number(readFileSync(file, 'utf8')) / 1024 };
}

/** Prints one figure. A missed target fails the run. */
export function report(what: string, value: number, unit: string, target: { atLeast?: number; atMost?: number } = {}) {
  const { atLeast = -Infinity, atMost = Infinity } = target;
  const met = value >= atLeast && value <= atMost;
  const goal = 'atLeast' in target ? `≥ ${atLeast}` : 'atMost' in target ? `≤ ${atMost}` : '';
  const figure = `${value.toFixed(value < 100 ? 2 : 0).padStart(9)} ${unit.padEnd(5)}`;
  console.log(`  ${what.padEnd(70)}${figure} ${goal && `${goal} ${met ? 'met' : 'MISSED'}`}`.trimEnd());
  if (!met) process.exitCode = 1;
}
