// Holds `sitewake diff` to its thresholds on the labelled pairs that lie beside the project.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { SITEWAKE } from '../test/support/command.ts';
import { scratch } from '../test/support/scratch.ts';

interface Thresholds {
  /** The archive that holds the set, where that has another name. */
  readonly archive?: string;
  readonly falseAlarms?: number;
  /** The least share of summaries that quote what really changed. */
  readonly onThePoint?: number;
}

/** Every verdict must be right, but for what the thresholds allow. */
const SETS: Readonly<Record<string, Thresholds>> = {
  'diff.json': {},
  'diff-modern.json': {},
  'terms-history': {},
  'many-sites': { falseAlarms: 1, onThePoint: 0.9 },
  'pdf-revisions': { archive: 'many-sites', onThePoint: 1 },
};

/** Scores every set, and returns the names of those that fall short. */
export function setsBelowThreshold(shared: string): string[] {
  return Object.entries(SETS).flatMap(([name, thresholds]) => (meets(score(shared, name), thresholds) ? [] : [name]));
}

/** The scorer's last line, such as `443 pairs: 442 right, 1 false alarm, …; 110 of 113 summaries on the point`. */
function score(shared: string, name: string): string {
  const cases = name.endsWith('.json') ? join(shared, 'cases', name) : unpack(shared, name);
  const { stdout } = spawnSync('node', [join(shared, 'tools/score-diff.mjs'), cases, '--', 'node', SITEWAKE], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  console.log(`${name}:\n${stdout}`);
  return stdout.trim().split('\n').at(-1) ?? '';
}

function unpack(shared: string, name: string): string {
  const folder = scratch();
  execFileSync('tar', [
    '-xf',
    join(shared, `cases/${SETS[name]?.archive ?? name}.tar.xz`),
    '-C',
    folder,
    '--no-same-permissions',
    name,
  ]);
  return join(folder, name);
}

function meets(totals: string, { falseAlarms = 0, onThePoint }: Thresholds): boolean {
  // A figure that is missing is NaN, and fails every comparison.
  const figure = (label: string): number => Number(new RegExp(`(\\d+) ${label}`).exec(totals)?.[1]);
  const [pairs, alarms] = [figure('pairs'), figure('false alarm')];
  const hasVerdicts = pairs > 0 && figure('right') + alarms === pairs && alarms <= falseAlarms;
  return hasVerdicts && (onThePoint === undefined || figure('of') / figure('summaries') >= onThePoint);
}
