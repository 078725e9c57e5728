import { extname } from 'node:path';
import { type Command, Option } from 'commander';
import {
  type DetailedChange,
  type DiffPiece,
  HIGHLIGHT_COLORS,
  type HighlightColor,
} from '../../../shared/diff/change.ts';
import { compareSnapshots } from '../../../shared/diff/compare.ts';
import { excerpt } from '../../../shared/diff/show/excerpt.ts';
import { summarize } from '../../../shared/diff/show/summary.ts';
import { withDefaultCharset } from '../../../shared/html/decode.ts';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { parseWebUrl } from '../../../shared/net/address.ts';
import { parseCharset } from '../../../shared/text/charset.ts';
import { terminalSafe } from '../../../shared/text/escape.ts';
import { count } from '../../../shared/text/format.ts';
import { tuneForShortJobs } from '../../engine-flags.ts';
import { readBytes } from '../../files/read.ts';
import { repeated } from '../option-values.ts';
import { printJson, printLine } from '../output/print.ts';

interface DiffCommandOptions {
  readonly output?: string;
  readonly ignore?: string[];
  readonly hicolor: HighlightColor;
  readonly only?: string[];
  readonly exclude?: string[];
  readonly additionsOnly?: boolean;
  readonly track?: 'price';
  readonly charset?: string;
  readonly url?: string;
  readonly json?: boolean;
}

/** Any other file is known by its content. */
const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html',
  '.htm': 'text/html',
  '.xhtml': 'application/xhtml+xml',
  '.txt': 'text/plain',
  '.md': 'text/plain',
  '.csv': 'text/csv',
  '.tsv': 'text/tab-separated-values',
  '.xml': 'text/xml',
};

const SIGNS = { added: '+', removed: '-', changed: '~' };
const MARKS = { same: ['', ''], added: ['{+', '+}'], removed: ['[-', '-]'] };
const COLORED_MARKS = { same: ['', ''], added: ['\x1b[4;32m', '\x1b[m'], removed: ['\x1b[9;31m', '\x1b[m'] };

export function define(command: Command): void {
  command
    .argument('<old>', 'the older file: HTML, text, JSON, CSV, PDF, a feed or a calendar')
    .argument('<new>', 'the newer file')
    .option('-o, --output <file>', 'write the newer page with the changes highlighted')
    .option('--ignore <files>', 'comma-separated files of words; a block that holds one does not count', repeated)
    .addOption(new Option('--hicolor <color>', 'the highlight in --output').choices(HIGHLIGHT_COLORS).default('blue'))
    .option('--only <selector>', 'compare only these parts: CSS, XPath (//h1) or JSONPath ($.price)', repeated)
    .option('--exclude <selector>', 'leave these parts out', repeated)
    .option('--additions-only', 'do not count what was only removed')
    .addOption(new Option('--track <what>', "compare only a product's price and stock").choices(['price']))
    .option('--charset <name>', 'the charset of files that name none, such as windows-1251')
    .option('--url <url>', "the page's address, so that --output finds its styles and images")
    .option('--json', 'print the changes as JSON')
    .addHelpText('after', '\nExit status: 0 same, 1 changed, 2 trouble.')
    .action(diff);
}

async function diff(oldFile: string, newFile: string, options: DiffCommandOptions): Promise<void> {
  tuneForShortJobs();
  const url = options.url ? parseWebUrl(options.url).href : '';
  const charset = options.charset && parseCharset(options.charset);
  const snapshot = async (file: string): Promise<Snapshot> =>
    withDefaultCharset(
      {
        bytes: await readBytes(file, LIMITS.pageBytes),
        contentType: TYPES[extname(file).toLowerCase()] ?? '',
        url,
      },
      charset,
    );
  const { only, exclude, additionsOnly } = options;
  const ignoreWords =
    options.ignore &&
    (await import('../../watch/list/ignore-files.ts')).readIgnoreFiles(
      options.ignore.flatMap((names) => names.split(',').map((name) => name.trim())),
      '.',
    );
  const rules = { only, exclude, additionsOnly, ignoreWords };
  const [older, newer] = [await snapshot(oldFile), await snapshot(newFile)];
  const prices = options.track && (await import('../../../shared/watch/price/compare-readings.ts'));
  const { comparison, movement } = prices
    ? await prices.comparePrices([oldFile, older], [newFile, newer], rules)
    : { comparison: await compareSnapshots(older, newer, rules), movement: undefined };
  if (options.output) {
    const [{ standalonePage }, { writeAtomically }, { refuseToReplace }] = await Promise.all([
      import('../../../shared/diff/show/standalone.ts'),
      import('../../files/write.ts'),
      import('../../files/paths.ts'),
    ]);
    refuseToReplace(options.output, [oldFile, newFile]);
    await writeAtomically(options.output, standalonePage(comparison, { color: options.hicolor }));
  }
  const { changed, changes } = comparison;
  if (options.json)
    printJson({
      changed,
      summary: summarize(comparison),
      changes: changes.map(({ kind, before, after }) => ({ kind, before, after })),
      minor: comparison.minor,
      movement,
    });
  else if (comparison.summary) printLine(comparison.summary);
  else printChanges(changes);
  process.exitCode = changed ? 1 : 0;
}

function printChanges(changes: readonly DetailedChange[]): void {
  const marks = process.stdout.isTTY && process.stdout.hasColors() ? COLORED_MARKS : MARKS;
  const marked = ({ kind, text }: DiffPiece): string => `${marks[kind][0]}${terminalSafe(text)}${marks[kind][1]}`;
  process.stdout.write(
    changes.map((change) => `${SIGNS[change.kind]} ${excerpt(change, 60).map(marked).join('')}\n`).join(''),
  );
  printLine(changes.length > 0 ? `\n${count(changes.length, 'change')}.` : 'No changes.');
}
