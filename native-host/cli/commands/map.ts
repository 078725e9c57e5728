import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { drawingNotes, refusedRequests } from '../../../shared/job/drawing-notes.ts';
import { describeProblem } from '../../../shared/job/summary.ts';
import { ignoreLines } from '../../../shared/map/ignore.ts';
import { linkReportOf } from '../../../shared/map/report/link-report.ts';
import { CONFIG_FOLDER } from '../../files/folders.ts';
import { namesIn } from '../../files/paths.ts';
import { readUserFile } from '../../files/read.ts';
import { MapJournal } from '../../map/journal.ts';
import { type MapSettings, runMap } from '../../map/run-map.ts';
import { mapSourceOf, recheckOf } from '../map-source.ts';
import { positiveInteger, renderOption, repeated, resolveLink } from '../option-values.ts';
import { mapAsJson, printMapReport, withFolderPaths } from '../output/map-report.ts';
import { printJson, printLine, warn } from '../output/print.ts';
import { checkWritable, reportFormatOf, saveMap, saveReport } from '../output/save-map.ts';
import { runInTerminal } from '../output/terminal-job.ts';

interface MapCommandOptions extends Omit<MapSettings, 'ignore' | 'again' | 'folder'> {
  readonly output?: string;
  readonly report?: string;
  readonly again?: string;
  readonly base?: string;
  readonly strict?: boolean;
  readonly json?: boolean;
  readonly ignore: boolean;
  readonly afresh?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<site>', 'the page to start from, or the folder of a built site')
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
    .option('--report <file>', 'save each fault with its page and link text, as .csv, .html or .json')
    .option('--again <file>', 'ask only for what failed in this saved .iod map')
    .option('--base <url>', 'the address at which the folder will be published')
    .option('--strict', 'also exit 1 for missing anchors, insecure parts, redirects and orphans')
    .option('--json', 'print the pages, their links and the faults as JSON')
    .action(map);
}

async function map(site: string, options: MapCommandOptions): Promise<void> {
  const { start, folder } = await mapSourceOf(site, options.base);
  if (options.report) reportFormatOf(options.report);
  for (const path of [options.output, options.report]) if (path) await checkWritable(path);
  const again = options.again ? await recheckOf(options.again, start) : undefined;
  const ignore = options.ignore ? await readIgnoreTxt() : [];
  const { scope, level, outside, connections, render } = options;
  const follow = options.follow?.map((link) => resolveLink(link, start));
  const reach = { scope, level, outside, resources: folder ? true : options.resources, ignore, follow };
  const journal = folder || again ? undefined : new MapJournal([start, reach], warn);
  if (options.afresh) await journal?.discard();
  const outcome = await runInTerminal((context) =>
    runMap(start, { ...reach, connections, render, folder, again }, journal, context),
  );
  const shown = <Value>(value: Value): Value => (folder ? withFolderPaths(value) : value);
  const report = shown(linkReportOf(outcome.map.pages, outcome.ignored));
  const json = (): object => shown(mapAsJson(outcome.map, report));
  if (options.json) printJson(json());
  process.exitCode = printMapReport(outcome, report, options) ? 0 : 1;
  for (const refused of refusedRequests(outcome.drawing)) warn(describeProblem(refused));
  for (const note of drawingNotes(outcome.drawing, [])) warn(note);
  const print = options.json ? warn : printLine;
  if (options.report) {
    await saveReport(options.report, report);
    print(`Saved the report as ${options.report}.`);
  }
  if (options.output && (await saveMap(options.output, outcome, json))) print(`Saved the map as ${options.output}.`);
  if (outcome.ending === 'complete' || outcome.ending === 'full') await journal?.discard();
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
