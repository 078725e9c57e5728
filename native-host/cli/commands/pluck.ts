import { existsSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { RenderMode } from '../../../shared/crawl/drawing/options.ts';
import { kindOfFile, parseConfig } from '../../../shared/pluck/config.ts';
import { EXPORTS, type ExportFormat } from '../../../shared/pluck/output/exports.ts';
import { findTarget, unknownTarget } from '../../../shared/pluck/output/parse-template.ts';
import type { PluckResult, TargetWithResult } from '../../../shared/pluck/result.ts';
import { DAY } from '../../../shared/text/duration.ts';
import { codeOf, Trouble } from '../../../shared/trouble.ts';
import { CONFIG_FOLDER, DATA_FOLDER } from '../../files/folders.ts';
import { refuseToReplace } from '../../files/paths.ts';
import { readBytes, readUserFile } from '../../files/read.ts';
import { explain, ifMissing } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';
import type { Refreshed, RefreshOptions } from '../../pluck/refresh.ts';
import { openStore, userOf } from '../../pluck/store.ts';
import { openTemplate, type Render } from '../../pluck/template-file.ts';
import { renderOption, repeated } from '../option-values.ts';
import { printCsv, warn } from '../output/print.ts';
import { runInTerminal } from '../output/terminal-job.ts';

const CONFIG_FILE = join(CONFIG_FOLDER, 'webpluck.conf');
const TEMPLATE_FILE = join(CONFIG_FOLDER, 'template.html');
const STORE_FOLDER = join(DATA_FOLDER, 'pluck');

interface PluckCommandOptions extends Omit<RefreshOptions, 'login' | 'obey'> {
  readonly template?: string;
  readonly p?: readonly string[];
  readonly user?: string;
  readonly password?: string;
  readonly render: RenderMode;
  readonly good?: boolean;
  readonly stage1?: boolean;
  readonly stage2?: boolean;
  readonly format?: ExportFormat;
  readonly output?: string;
}

const FORMATS: readonly ExportFormat[] = ['html', 'atom', 'json', 'csv'];
/** The example in webpluck's manual doubles the colon, as in `http:://`. */
const SCHEME = /^(https?|socks\w*):+\/\//i;

function level(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a level from 0 to 3.');
}

export function define(command: Command): void {
  command
    .argument('[targets...]', 'refresh only these, and take the others from the store')
    .option('-c, --config <file>', 'the targets', CONFIG_FILE)
    .option('-s, --store <folder>', 'where results are kept', STORE_FOLDER)
    .option('-t, --template <file>', `any text with <pluck> tags (default: ${TEMPLATE_FILE}, or else the Daily page)`)
    .option('-p <value>', 'the proxy; with -u it is the password, unless it is a URL', repeated)
    .option('--proxy <url>', 'fetch through this proxy')
    .addOption(new Option('-b, --bad', 'do not ask robots.txt (the default)').conflicts('good'))
    .option('-g, --good', 'obey robots.txt')
    .addOption(new Option('-1, --stage1', 'only fetch').conflicts(['stage2', 'output']))
    .option('-2, --stage2', 'only render, from the store')
    .option('--accept', 'this is the page now: take what the targets show, though it looks like a failure')
    .addOption(renderOption())
    .option('-u, --user <name>', 'for sites that ask, where the target names no user')
    .option('--password <text>', "that user's password")
    .option('-d, --debug <level>', '1 lists the targets, 2 their items, 3 the requests', level, 0)
    .addOption(
      new Option('-f, --format <name>', 'write this in place of the template').choices(FORMATS).conflicts('template'),
    )
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }).conflicts('template'))
    .option('-o, --output <file>', 'replace this file in one step, rather than print')
    .action(async (names: string[], options: PluckCommandOptions) => {
      const { user, p = [], good = false } = options;
      const isPassword = (value: string): boolean => user !== undefined && !SCHEME.test(value);
      const password = options.password ?? p.findLast(isPassword);
      const short = p.findLast((value) => !isPassword(value));
      // Looking it up as a host name would give a password away.
      if (short !== undefined && !SCHEME.test(short) && !/:\d+\/?$/.test(short)) {
        throw new Trouble('no-user', '-p takes a proxy such as proxy.example.org:8080. As a password it needs -u too.');
      }
      const proxy = (options.proxy ?? short)?.replace(SCHEME, '$1://');
      if (password !== undefined && user === undefined) throw new Trouble('no-user', '--password needs --user too.');
      if (proxy) (await import('../../http/proxy.ts')).parseProxy(proxy);
      const rendered = options.render === 'auto' ? undefined : options.render === 'always';
      const how = { proxy, login: { user, password }, obey: good, rendered, isAsked: names.length > 0 };
      if ((await pluckAction(names, { ...options, ...how })) > 0) process.exitCode = 1;
    });
}

/** Gives the number of targets that failed. */
async function pluckAction(names: readonly string[], options: PluckCommandOptions & RefreshOptions): Promise<number> {
  const { config, format, output, stage1, stage2 } = options;
  const text = await readConfig(config);
  if (kindOfFile(text) === 'template') {
    throw new Trouble(
      'bad-file',
      `${config} is a template. Give it with -t, and the file that names the targets with -c.`,
    );
  }
  const stanzas = parseConfig(text, config);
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
  const reading = stage1 || format ? undefined : readBytes(file);
  const template = await (options.template ? reading : reading?.catch(ifMissing));
  const render: Render = template
    ? openTemplate(template, file, targets, output, warn)
    : async (all) => EXPORTS[format ?? formatOf(output)].write(all, Date.now(), Date.now() - DAY);

  let { results, failed }: Refreshed = { results: new Map<string, PluckResult>(), failed: 0 };
  const due = stage2 ? [] : stanzas.filter(({ target }) => named.length === 0 || named.includes(target));
  if (due.length > 0) {
    const { refresh } = await import('../../pluck/refresh.ts');
    ({ results, failed } = await runInTerminal((context) => refresh(due, options, context)));
  }
  if (stage1) return failed;

  const entryOf = await openStore(options);
  const all: TargetWithResult[] = [];
  let secret = false;
  for (const stanza of stanzas) {
    const { target } = stanza;
    const unreadable = (problem: string): undefined => {
      if (!due.includes(stanza)) warn(`${target.name}: ${problem}`);
      failed++;
    };
    const fresh = results.get(target.name);
    const slot = fresh ? undefined : await entryOf(stanza, true).catch((error) => unreadable(explain(error)));
    if (slot?.warning) unreadable(slot.warning);
    secret ||= slot?.isPrivate === true || userOf(stanza, options.login) !== undefined;
    all.push({ target, result: fresh ?? slot?.result });
  }
  const page = await render(all);
  if (output) await writeAtomically(output, page, { secret });
  else if (format === 'csv') printCsv(page as string);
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
