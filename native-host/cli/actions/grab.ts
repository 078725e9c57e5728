import { parseWebUrl } from '../../../shared/net/address.ts';
import { count } from '../../../shared/text/format.ts';
import { grab } from '../../grab/grab.ts';
import { readProxyFile } from '../../grab/proxy-file.ts';
import { openHttpClient } from '../../http/client.ts';
import { readCookieFile } from '../../http/cookie-file.ts';
import { printLine, warn } from '../output/print.ts';
import { printSummary } from '../output/print-summary.ts';
import { runInTerminal } from '../output/terminal-job.ts';

export interface GrabOptions {
  readonly stem?: string;
  readonly raw?: boolean;
  readonly singleFile?: boolean;
  readonly verbose: number;
  readonly proxy?: string;
  readonly config?: string;
  readonly cookies?: string;
  readonly json?: boolean;
}

export async function grabAction(typed: string, options: GrabOptions): Promise<void> {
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
  const summary = await runInTerminal(
    (context) => grab({ url, stem: options.stem, form, keepPrivate }, client.fetch, context),
    {
      verbose: options.verbose > 0,
    },
  ).finally(client.close);
  printSummary(summary, options);
  if (options.json || !summary.page) return;
  const earlier =
    summary.trashed > 0
      ? ` The earlier ${count(summary.trashed, 'file')} can be had back with \`sitewake trash\`.`
      : '';
  printLine(`Saved as ${summary.page}.${earlier}`);
}
