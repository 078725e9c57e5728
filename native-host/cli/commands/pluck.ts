import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ExportFormat } from '../../../shared/pluck/output/exports.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { CONFIG_FILE, STORE_FOLDER, TEMPLATE_FILE } from '../../pluck/default-paths.ts';
import { repeated } from '../option-values.ts';

interface PluckCommandOptions {
  readonly config: string;
  readonly store: string;
  readonly template?: string;
  readonly p?: readonly string[];
  readonly proxy?: string;
  readonly user?: string;
  readonly password?: string;
  readonly good?: boolean;
  readonly accept?: boolean;
  readonly stage1?: boolean;
  readonly stage2?: boolean;
  readonly debug: number;
  readonly format?: ExportFormat;
  readonly output?: string;
}

const FORMATS: readonly ExportFormat[] = ['html', 'atom', 'json', 'csv'];
/** The manual's example doubles the colon. */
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
    .option('-u, --user <name>', 'for sites that ask, where the target names no user')
    .option('--password <text>', "that user's password")
    .option('-d, --debug <level>', '1 lists the targets, 2 their items, 3 the requests', level, 0)
    .addOption(
      new Option('-f, --format <name>', 'write this in place of the template').choices(FORMATS).conflicts('template'),
    )
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }).conflicts('template'))
    .option('-o, --output <file>', 'replace this file in one step, rather than print')
    .action(async (names: string[], options: PluckCommandOptions) => {
      const { user, p = [], good = false, stage1, stage2 } = options;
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
      const { pluckAction } = await import('../actions/pluck.ts');
      const how = { proxy, login: { user, password }, obey: good, fetches: !stage2, renders: !stage1 };
      if ((await pluckAction(names, { ...options, ...how })) > 0) process.exitCode = 1;
    });
}
