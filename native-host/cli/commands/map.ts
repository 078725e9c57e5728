import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { drawingNotes, refusedRequests } from '../../../shared/job/drawing-notes.ts';
import { describeProblem } from '../../../shared/job/summary.ts';
import { ignoreLines } from '../../../shared/map/ignore.ts';
import { parseWebUrl } from '../../../shared/net/address.ts';
import { CONFIG_FOLDER } from '../../files/folders.ts';
import { namesIn } from '../../files/paths.ts';
import { readUserFile } from '../../files/read.ts';
import { MapJournal } from '../../map/journal.ts';
import { type MapSettings, runMap } from '../../map/run-map.ts';
import { positiveInteger, renderOption, repeated, resolveLink } from '../option-values.ts';
import { mapAsJson, printMapReport } from '../output/map-report.ts';
import { printJson, warn } from '../output/print.ts';
import { checkWritable, saveMap } from '../output/save-map.ts';
import { runInTerminal } from '../output/terminal-job.ts';

interface MapCommandOptions extends Omit<MapSettings, 'ignore'> {
  readonly output?: string;
  readonly json?: boolean;
  readonly ignore: boolean;
  readonly afresh?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<url>', 'the page to start from')
    .option('--level <n>', 'how many levels to read: 1 is that page alone (default: all)', positiveInteger)
    .addOption(
      new Option('--scope <scope>', "the page's folder, its site, or its domain with subdomains")
        .choices(['section', 'site', 'domain'])
        .default('site'),
    )
    .option('--outside', 'also check links to other sites, without following them further')
    .option('--resources', 'also check images, styles, scripts and media')
    .addOption(renderOption())
    .option('--connections <n>', 'requests at once (default: adapts to the server)', positiveInteger)
    .option('--follow <address>', 'with a login, read this link although it looks like an action', repeated)
    .option('--no-ignore', 'do not read IGNORE.TXT')
    .option('--afresh', 'do not carry on from an interrupted run')
    .option('-o, --output <file>', 'save the map as .iod for the Stalker, or as .json or .svg')
    .option('--json', 'print the pages and their links as JSON')
    .action(async (url: string, options: MapCommandOptions) => {
      const start = parseWebUrl(url).href;
      if (options.output) await checkWritable(options.output);
      const ignore = options.ignore ? await readIgnoreTxt() : [];
      const { scope, level, outside, resources, connections, render } = options;
      const follow = options.follow?.map((link) => resolveLink(link, start));
      const reach = { scope, level, outside, resources, ignore, follow };
      const journal = new MapJournal([start, reach], warn);
      if (options.afresh) await journal.discard();
      const outcome = await runInTerminal((context) =>
        runMap(start, { ...reach, connections, render }, journal, context),
      );
      if (options.json) printJson(mapAsJson(outcome.map));
      process.exitCode = printMapReport(outcome, options) ? 0 : 1;
      for (const refused of refusedRequests(outcome.drawing)) warn(describeProblem(refused));
      for (const note of drawingNotes(outcome.drawing, [])) warn(note);
      if (options.output) await saveMap(options.output, outcome);
      if (outcome.ending === 'complete' || outcome.ending === 'full') await journal.discard();
    });
}

/** The lines of IGNORE.TXT, in any letter case, from the current folder and the configuration folder together. */
async function readIgnoreTxt(): Promise<string[]> {
  let lines: string[] = [];
  for (const folder of ['.', CONFIG_FOLDER]) {
    for (const name of await namesIn(folder)) {
      if (name.toLowerCase() === 'ignore.txt')
        lines = lines.concat(ignoreLines(await readUserFile(join(folder, name))));
    }
  }
  return lines;
}
