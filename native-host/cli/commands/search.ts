import { join } from 'node:path';
import type { Command } from 'commander';
import { describeResults, type SearchHit } from '../../../shared/search/search.ts';
import { terminalSafe } from '../../../shared/text/escape.ts';
import { count } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { CopySearch } from '../../search/copy-search.ts';
import { positiveInteger } from '../option-values.ts';
import { printJson, printLine, warn } from '../output/print.ts';

const DEFAULT_LIMIT = 10;
/** Reading fewer pages than this is over before a message could be read. */
const MANY_PAGES = 200;

export function define(command: Command): void {
  command
    .argument('<dir>', 'the folder of a copy')
    .argument('<words...>', 'the words that a page must hold')
    .option('-n, --limit <n>', 'show at most this many pages', positiveInteger, DEFAULT_LIMIT)
    .option('--json', 'print the results as JSON')
    .addHelpText('after', '\nExit status: 0 found, 1 nothing found, 2 trouble.')
    .action(searchCopy);
}

async function searchCopy(folder: string, words: string[], options: { limit: number; json?: boolean }): Promise<void> {
  const query = words.join(' ');
  if (!/[\p{L}\p{N}]/u.test(query)) throw new Trouble('bad-call', 'Give a word or a number to search for.');
  const copy = new CopySearch(folder, (pages) => {
    if (pages >= MANY_PAGES) warn(`Reading ${count(pages, 'page')}. Later searches need not.`);
  });
  const found = await copy.search(query, options.limit);
  if (found.pages === 0) throw new Trouble('no-copy', `${folder} holds no pages to search.`);
  process.exitCode = found.total > 0 ? 0 : 1;
  if (options.json) {
    const results = found.results.map((hit) => ({ ...hit, snippet: hit.snippet.map(({ text }) => text).join('') }));
    return printJson({ ...found, results });
  }
  for (const hit of found.results) printHit(folder, hit);
  printLine(describeResults(found) + (found.total > found.results.length ? ' To see more, raise --limit.' : ''));
}

function printHit(folder: string, { title, path, snippet }: SearchHit): void {
  const hasColors = process.stdout.isTTY && process.stdout.hasColors();
  const styled = (text: string, isBold: boolean): string =>
    isBold && hasColors ? `\x1b[1m${terminalSafe(text)}\x1b[m` : terminalSafe(text);
  const passage = snippet.map(({ text, isMatch }) => styled(text, isMatch)).join('');
  process.stdout.write(`${styled(title, true)}\n  ${terminalSafe(join(folder, path))}\n  ${passage}\n\n`);
}
