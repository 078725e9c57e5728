import { existsSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { parseConfig } from '../../../shared/pluck/config.ts';
import { EXPORTS, type ExportFormat } from '../../../shared/pluck/output/exports.ts';
import { findTarget, unknownTarget } from '../../../shared/pluck/output/parse-template.ts';
import type { PluckResult, TargetWithResult } from '../../../shared/pluck/result.ts';
import { DAY } from '../../../shared/text/duration.ts';
import { codeOf, Trouble } from '../../../shared/trouble.ts';
import { refuseToReplace } from '../../files/paths.ts';
import { readBytes, readUserFile } from '../../files/read.ts';
import { explain, ifMissing } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';
import { CONFIG_FILE, TEMPLATE_FILE } from '../../pluck/default-paths.ts';
import type { Refreshed, RefreshOptions } from '../../pluck/refresh.ts';
import { openStore, userOf } from '../../pluck/store.ts';
import { openTemplate, type Render } from '../../pluck/template-file.ts';
import { warn } from '../output/print.ts';
import { runInTerminal } from '../output/terminal-job.ts';

interface PluckOptions extends RefreshOptions {
  readonly fetches: boolean;
  readonly renders: boolean;
  readonly template?: string;
  readonly format?: ExportFormat;
  readonly output?: string;
}

/** Gives the number of targets that failed. */
export async function pluckAction(names: readonly string[], options: PluckOptions): Promise<number> {
  const { config, format, output } = options;
  const stanzas = parseConfig(await readConfig(config), config);
  if (stanzas.length === 0)
    throw new Trouble('no-targets', `${config} has no targets. Each needs a name and a url line.`);
  const targets = stanzas.map(({ target }) => target);
  const named = names.map((name) => {
    const target = findTarget(targets, name);
    if (!target) throw new Trouble('no-target', `In ${config} ${unknownTarget(name, targets)}`);
    return target;
  });

  const file = options.template ?? TEMPLATE_FILE;
  if (output) refuseToReplace(output, [config, file]);
  const reading = options.renders && !format ? readBytes(file) : undefined;
  const template = await (options.template ? reading : reading?.catch(ifMissing));
  const render: Render = template
    ? openTemplate(template, file, targets, output)
    : async (all) => EXPORTS[format ?? formatOf(output)].write(all, Date.now(), Date.now() - DAY);

  let { results, failed }: Refreshed = { results: new Map<string, PluckResult>(), failed: 0 };
  const due = options.fetches ? stanzas.filter(({ target }) => named.length === 0 || named.includes(target)) : [];
  if (due.length > 0) {
    const { refresh } = await import('../../pluck/refresh.ts');
    ({ results, failed } = await runInTerminal((context) => refresh(due, options, context)));
  }
  if (!options.renders) return failed;

  const kept = await openStore(options);
  const all: TargetWithResult[] = [];
  let secret = false;
  for (const stanza of stanzas) {
    const { target } = stanza;
    const unreadable = (problem: string): undefined => {
      if (!due.includes(stanza)) warn(`${target.name}: ${problem}`);
      failed++;
    };
    const fresh = results.get(target.name);
    const slot = fresh ? undefined : await kept.open(stanza, true).catch((error) => unreadable(explain(error)));
    if (slot?.warning) unreadable(slot.warning);
    secret ||= slot?.isPrivate === true || userOf(stanza, options.login) !== undefined;
    all.push({ target, result: fresh ?? slot?.result });
  }
  const page = await render(all);
  if (output) await writeAtomically(output, page, { secret });
  else process.stdout.write(page);
  return failed;
}

function formatOf(output = ''): ExportFormat {
  const suffix = extname(output).slice(1).toLowerCase();
  return Object.hasOwn(EXPORTS, suffix) ? (suffix as ExportFormat) : 'html';
}

async function readConfig(config: string): Promise<string> {
  try {
    return await readUserFile(config);
  } catch (cause) {
    if (config !== CONFIG_FILE || codeOf(cause) !== 'ENOENT') throw cause;
    const advice = existsSync(basename(config))
      ? `To use the one in this folder, add -c ${basename(config)}.`
      : 'Export one from the Daily page, write one, or name yours with -c FILE.';
    throw new Trouble('no-config', `There is no configuration at ${config}. ${advice}`, { cause });
  }
}
