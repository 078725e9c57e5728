import { type Command, InvalidArgumentError, Option } from 'commander';
import { CRAWL_SCOPES } from '../../../shared/crawl/scope.ts';
import type { MirrorJob } from '../../../shared/job/mirror-job.ts';
import { parseWebUrl } from '../../../shared/net/address.ts';
import { parseSeconds } from '../../../shared/text/duration.ts';
import { parseBytes } from '../../../shared/text/format.ts';
import { messageOf, Trouble } from '../../../shared/trouble.ts';
import { runJob } from '../../jobs/run-job.ts';
import { positiveInteger, renderOption, repeated, resolveLink } from '../option-values.ts';
import { printLine } from '../output/print.ts';
import { printChanges } from '../output/print-changes.ts';
import { printSummary } from '../output/print-summary.ts';
import { runInTerminal } from '../output/terminal-job.ts';

/** Options that are named as fields of the job pass straight into it. */
interface MirrorCommandOptions extends Partial<Omit<MirrorJob, 'warc'>> {
  readonly warc?: string;
  readonly maxSize?: number;
  readonly maxTotal?: number;
  readonly rate?: number;
  readonly wait?: number;
  readonly header?: string[];
  readonly user?: string;
  readonly cookies?: string;
  readonly accept?: boolean;
  readonly verbose?: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<url>', 'the page to start from')
    .argument('[dir]', "the copy's folder (default: the site's name)")
    .optionsGroup('What to fetch:')
    .option('--level <n>', 'how many levels of pages; 1 is the page alone with what it needs', positiveInteger)
    .addOption(
      new Option('--scope <scope>', "the start's folder, its host, subdomains too, or its next pages")
        .choices(CRAWL_SCOPES)
        .default('section'),
    )
    .option('--include <globs>', 'also follow these addresses', repeated)
    .option('--exclude <globs>', 'leave these out, as in "*.zip,/private"', repeated)
    .option('--follow <address>', 'with a login, fetch this link although it looks like an action', repeated)
    .option('--sitemaps', "also fetch the pages in the site's sitemaps")
    .option('--ignore-robots', 'do not obey robots.txt')
    .optionsGroup('Limits:')
    .option('--max-pages <n>', 'fetch at most this many pages', positiveInteger)
    .option('--max-size <size>', 'skip files larger than this, such as 20M', parsedBy(parseBytes))
    .option('--max-total <size>', 'stop after downloading this much', parsedBy(parseBytes))
    .option('--rate <size>', 'download at most this much a second', parsedBy(parseBytes))
    .option('--wait <time>', 'between requests to a host, such as 0.5s', parsedBy(parseSeconds))
    .option(
      '--connections <n>',
      'requests at once to a host (default: 6, and up to 16 while it is quick)',
      positiveInteger,
    )
    .optionsGroup('Access:')
    .option('--header <header>', 'send "Name: value" to the site', repeated)
    .option('--user <name[:password]>', 'Basic authentication; the password may be in SITEWAKE_HTTP_PASSWORD')
    .option('--cookies <file>', 'use the login in a cookies.txt')
    .option('--proxy <host:port>', 'in place of http_proxy and https_proxy')
    .optionsGroup('The copy:')
    .option('--no-translate', 'keep every file as it was served')
    .addOption(renderOption())
    .option('--short-names', 'use 8.3 names')
    .option('--refetch', 'download everything again')
    .option('--accept', 'these are the pages now: save them, though they look like failures')
    .option('--clean', 'move files that the site no longer has to the trash')
    .optionsGroup('Output:')
    .option('--warc <file>', 'also add the exchanges, as served, to this web archive (.warc.gz)')
    .option('-v, --verbose', 'name each file')
    .option('--json', 'print the summary as JSON')
    .action(mirror);
}

async function mirror(address: string, dir: string | undefined, options: MirrorCommandOptions): Promise<void> {
  const { maxSize, maxTotal, rate, wait, header, user, cookies: cookieFile, accept, verbose, json, ...plain } = options;
  const url = parseWebUrl(address);
  const job: MirrorJob = {
    ...plain,
    kind: 'mirror',
    urls: [url.href],
    folder: dir ?? url.hostname.replace(/[^\w.-]/g, '_'),
    include: await globsOf(options.include),
    exclude: await globsOf(options.exclude),
    follow: options.follow?.map((link) => resolveLink(link, url.href)),
    warc: undefined,
    warcFile: options.warc,
    maxFileBytes: maxSize,
    maxTotalBytes: maxTotal,
    bytesPerSecond: rate,
    waitMs: wait,
    headers: header && Object.fromEntries(header.map(parseHeader)),
    login: user === undefined ? undefined : parseLogin(user),
  };
  if (job.proxy) (await import('../../http/proxy.ts')).parseProxy(job.proxy);
  const cookies = cookieFile ? await (await import('../../http/cookie-file.ts')).readCookieFile(cookieFile) : undefined;
  const summary = await runInTerminal((context) => runJob(job, context, { cookies, accept }), { verbose });
  printSummary(summary, { json });
  if (json) return;
  for (const note of summary.notes) printLine(note);
  if (summary.changes) printChanges(summary.changes);
  if (summary.warc) printLine(`Archived in ${summary.warc}`);
  if (summary.index) printLine(`Open ${summary.index}`);
}

async function globsOf(lists: readonly string[] | undefined): Promise<string[] | undefined> {
  return lists?.flatMap((await import('../../../shared/text/glob.ts')).splitGlobs);
}

function parsedBy(parse: (text: string) => number): (text: string) => number {
  return (text) => {
    try {
      return Math.max(1, Math.round(parse(text)));
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}

function parseHeader(text: string): [string, string] {
  const [, name, value = ''] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:(.*)$/.exec(text) ?? [];
  if (!name) throw new Trouble('bad-header', 'Write each --header on one line, like "Accept-Language: de".');
  return [name.toLowerCase(), value.trim()];
}

function parseLogin(text: string): MirrorJob['login'] {
  const [, user = '', password = process.env.SITEWAKE_HTTP_PASSWORD] = /^([^:]*)(?::(.*))?$/s.exec(text) ?? [];
  if (password === undefined)
    throw new Trouble('no-password', 'Give --user NAME:PASSWORD, or put the password in SITEWAKE_HTTP_PASSWORD.');
  return { user, password };
}
