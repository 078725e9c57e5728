import { type Command, Option } from 'commander';
import type { RenderMode } from '../../../shared/crawl/drawing/options.ts';
import { parseWebUrl } from '../../../shared/net/address.ts';
import { count } from '../../../shared/text/format.ts';
import { grab } from '../../grab/grab.ts';
import { readProxyFile } from '../../grab/proxy-file.ts';
import { openHttpClient } from '../../http/client.ts';
import { readCookieFile } from '../../http/cookie-file.ts';
import { counted, renderOption } from '../option-values.ts';
import { printLine, warn } from '../output/print.ts';
import { printSummary } from '../output/print-summary.ts';
import { runInTerminal } from '../output/terminal-job.ts';

interface GrabOptions {
  readonly stem?: string;
  readonly raw?: boolean;
  readonly singleFile?: boolean;
  readonly render: RenderMode;
  readonly verbose: number;
  readonly proxy?: string;
  readonly config?: string;
  readonly cookies?: string;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<url>', 'the page')
    .option('-o, --stem <stem>', 'save as STEM.html, STEM_1.png and so on (default: from the address)')
    .addOption(new Option('-r, --raw', 'save the page alone, as it is served').conflicts('singleFile'))
    .option('--single-file', 'put all that the page needs inside one HTML file')
    .addOption(renderOption())
    .option('-v, --verbose', 'name each file; twice, also show the conversation', counted, 0)
    .option('--proxy <address>', 'as in proxy.example.org:8080')
    .option('--config <file>', "webget's file of proxy settings")
    .option('--cookies <file>', 'a cookies.txt to start with')
    .option('--json', 'print the summary as JSON')
    .action(grabAction);
}

async function grabAction(typed: string, options: GrabOptions): Promise<void> {
  const url = parseWebUrl(typed);
  // A bare name means HTTP, as it did to webgrab and its proxies, unless there are secrets to send.
  const isSecure = /^\s*https:|^[^/]*:443\b/i.test(typed) || url.username || options.cookies !== undefined;
  if (!isSecure) url.protocol = 'http:';
  const configured = await readProxyFile(options.config);
  const client = openHttpClient({
    crawlFrom: url.href,
    proxy: options.proxy ?? configured.proxy,
    noProxy: configured.noProxy,
    cookies: options.cookies === undefined ? undefined : await readCookieFile(options.cookies),
    wire: options.verbose > 1 ? warn : undefined,
  });
  const form = options.raw ? 'raw' : options.singleFile ? 'single' : 'files';
  const keepPrivate = Boolean(url.username || url.password) || options.cookies !== undefined;
  const request = { url, stem: options.stem, form, keepPrivate, render: options.render } as const;
  const summary = await runInTerminal((context) => grab(request, client.fetch, context), {
    verbose: options.verbose > 0,
  }).finally(client.close);
  printSummary(summary, options);
  if (options.json) return;
  for (const note of summary.notes) printLine(note);
  if (!summary.page) return;
  const earlier =
    summary.trashed > 0
      ? ` The earlier ${count(summary.trashed, 'file')} can be had back with \`sitewake trash\`.`
      : '';
  printLine(`Saved as ${summary.page}.${earlier}`);
}
