import type { Command } from 'commander';
import { formatRelative } from '../../../shared/text/duration.ts';
import { count, formatBytes } from '../../../shared/text/format.ts';
import { messageOf, Trouble } from '../../../shared/trouble.ts';
import { explain } from '../../files/system-error.ts';
import { RETENTION } from '../../files/trash.ts';
import { findInTrash, restore, type TrashMatch } from '../../files/trash-restore.ts';
import { printJson, printLine, warn } from '../output/print.ts';

interface TrashCommandOptions {
  readonly run?: string;
  readonly to?: string;
  readonly json?: boolean;
}

const FILES_SHOWN = 20;

export function define(command: Command): void {
  command
    .command('list', { isDefault: true })
    .description('list what is in the trash, newest first')
    .argument('[globs...]', 'only these files')
    .option('--run <id>', 'only what this run put there')
    .option('--json', 'print the list as JSON')
    .action(list);
  command
    .command('restore')
    .description('put the newest version of each file back in its local folder; what is there now goes to the trash')
    .argument('[globs...]', 'the files, by name, path or glob')
    .option('--run <id>', 'take them from this run; all of its files when none is named')
    .option('--to <folder>', 'put them in this folder instead')
    .action(restoreFiles);
}

function find(globs: readonly string[], { run }: TrashCommandOptions): Promise<TrashMatch[]> {
  return findInTrash(globs, run, (error) => warn(messageOf(error)));
}

async function list(globs: string[], options: TrashCommandOptions): Promise<void> {
  const found = await find(globs, options);
  if (options.json) return printJson({ runs: found.map(({ run, files }) => ({ ...run, files })) });
  const isNarrowed = globs.length > 0 || options.run !== undefined;
  if (found.length === 0) {
    return printLine(
      isNarrowed
        ? `No file in the trash matches ${globs.length > 0 ? `"${globs.join('" or "')}"` : 'that run'}.`
        : `The trash is empty. It keeps old versions for ${RETENTION.days} days.`,
    );
  }
  for (const { run, files } of found) {
    printLine(`${run.id}  ${formatRelative(run.time, Date.now())}  ${run.origin}`);
    const shown = isNarrowed ? files : files.slice(0, FILES_SHOWN);
    for (const { fate, bytes, path } of shown)
      printLine(`  ${fate.padEnd(9)}${formatBytes(bytes).padStart(9)}  ${path.replace(/\n/g, ' ')}`);
    if (files.length > shown.length)
      printLine(`  and ${count(files.length - shown.length, 'more', 'more')}, which --run ${run.id} lists`);
  }
  printLine('To get a file back: sitewake trash restore NAME [--run ID] [--to FOLDER]');
}

async function restoreFiles(globs: string[], options: TrashCommandOptions): Promise<void> {
  if (globs.length === 0 && options.run === undefined)
    throw new Trouble('bad-call', 'Name the files to restore, or a --run.');
  const found = await find(globs, options);
  if (found.length === 0)
    throw new Trouble('not-found', 'Nothing in the trash matches. `sitewake trash` lists what is there.');
  await restore(found, { into: options.to }, (place, error) => {
    if (error === undefined) return printLine(`Restored ${place}`);
    warn(`Cannot restore ${explain(error, place)}`);
    process.exitCode = 1;
  });
  if (options.to === undefined && found.some(({ run }) => run.origin !== run.folder))
    printLine('The server gets what was restored with the next upload.');
}
