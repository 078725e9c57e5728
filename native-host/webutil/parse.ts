import type { MirrorJob } from '../../shared/job/mirror-job.ts';
import { parseServerAddress, withDefaultScheme } from '../../shared/job/server-address.ts';
import { type SyncJob, type SyncServer, syncJobSchema, syncServerSchema } from '../../shared/job/sync-job.ts';
import { parseWebUrl } from '../../shared/net/address.ts';
import { validated } from '../../shared/stored-format.ts';
import { SECOND } from '../../shared/text/duration.ts';
import { troubleAt } from '../../shared/text/user-file.ts';
import { badValue, portNumber, unquoted, wholeNumber, yesOrNo } from '../../shared/text/values.ts';
import { Trouble } from '../../shared/trouble.ts';
import { parseProxy } from '../http/proxy.ts';
import { localPath, type PathRoots } from './local-path.ts';
import { type IniSection, readSections } from './sections.ts';
import { readTransfer } from './transfer.ts';
import { type SectionValues, valuesOf, wildcards, withLineNumber } from './values.ts';

export interface BlockCondition {
  readonly flag: string;
  /** The flag as a semaphore file. */
  readonly path: string;
  /** The block runs when the flag is absent. */
  readonly negated: boolean;
}

export interface IniBlock {
  readonly kind: 'HTTP' | 'FTP';
  readonly name: string;
  readonly condition?: BlockCondition;
  /** One for an HTTP block, and one for each TRANSFER. */
  readonly jobs: readonly (MirrorJob | SyncJob)[];
}

export interface WebutilFile {
  readonly log?: string;
  readonly debugLog?: string;
  readonly blocks: readonly IniBlock[];
}

/** Checks a whole WEBUTIL.INI and turns it into jobs. It reads the disk only to find a path's letter case and kind. */
export function parseWebutil(text: string, file: string, roots: PathRoots): WebutilFile {
  const sections = readSections(text, file);
  const mains = sections.filter(({ kind }) => kind === 'MAIN');
  const flagged = mains.find(({ flag }) => flag !== undefined);
  if (flagged) throw troubleAt(file, flagged.line, 'only [HTTP] and [FTP] blocks take a flag.');
  const main = valuesOf({ kind: 'MAIN', line: 1, settings: mains.flatMap(({ settings }) => settings) }, file);
  const path = (value: string): string => localPath(unquoted(value), roots);
  const [log, debugLog] = [main.optional('LOG', path), main.optional('DEBUG_LOG', path)];
  const proxy = main.optional('PROXY', (value) => parseProxy(unquoted(value)).href);

  const blocks = sections.flatMap((section): IniBlock[] => {
    if (section.kind === 'MAIN') return [];
    const values = valuesOf(section, file);
    const condition = readCondition(section, file, roots);
    const name = values.optional('NAME', unquoted);
    if (section.kind === 'HTTP') {
      const job = { ...readMirrorJob(values, values.required('LOCATION', path)), proxy };
      return [{ kind: 'HTTP', name: name ?? new URL(String(job.urls[0])).host, condition, jobs: [job] }];
    }
    const server = withLineNumber(file, section.line, '[FTP]', () => readServer(values, path));
    const jobs = values.all('TRANSFER', (value, line) =>
      validated(
        syncJobSchema,
        { kind: 'sync', server, ...readTransfer(value.replace(/^"([^"]*)"$/, '$1'), roots, file, line) },
        'it cannot be run',
      ),
    );
    if (jobs.length === 0) throw troubleAt(file, section.line, 'this [FTP] block needs a TRANSFER.');
    return [{ kind: 'FTP', name: name ?? server.host, condition, jobs }];
  });
  if (sections.length === 0) throw new Trouble('bad-file', `${file} has no [HTTP] or [FTP] block.`);
  disableCleanInSharedFolders(blocks.flatMap(({ jobs }) => jobs.filter((job) => job.kind === 'mirror')));
  return { log, debugLog, blocks };
}

/** Where blocks share a LOCATION, each would take the others' files for stale ones. */
function disableCleanInSharedFolders(jobs: readonly MirrorJob[]): void {
  const urls = new Map<string, Set<string>>();
  for (const job of jobs) urls.set(job.folder, (urls.get(job.folder) ?? new Set<string>()).add(job.urls.join()));
  for (const job of jobs) job.clean &&= urls.get(job.folder)?.size === 1;
}

function readCondition(
  { flag: text, line, kind }: IniSection,
  file: string,
  roots: PathRoots,
): BlockCondition | undefined {
  if (text === undefined) return undefined;
  const flag = unquoted(text.replace(/^!/, ''));
  if (!flag) throw troubleAt(file, line, `name a flag, as in [${kind}::nightly].`);
  return { flag, negated: text.startsWith('!'), path: withLineNumber(file, line, flag, () => localPath(flag, roots)) };
}

/** Old files give a bare host name, such as `www.example.org`. */
function withScheme(text: string): string {
  return text.includes('://') ? unquoted(text) : `http://${unquoted(text)}`;
}

function readMirrorJob(values: SectionValues, folder: string): MirrorJob {
  const url = values.required('URL', (text) => parseWebUrl(withScheme(text)));
  url.port = String(values.optional('PORT', portNumber) ?? url.port);
  const refetch = !values.optional('IFMOD', yesOrNo);
  return {
    kind: 'mirror',
    urls: [url.href],
    folder,
    scope: 'site',
    level: values.optional('LEVEL', wholeNumber(1, 1_000_000)),
    // To DOS, `name.*` needs no suffix.
    exclude: values
      .all('EXCLUDE', wildcards)
      .flat()
      .flatMap((spec) => (spec.endsWith('.*') ? [spec, spec.slice(0, -2)] : spec)),
    translate: values.optional('TRANSLATE', yesOrNo) ?? true,
    shortNames: values.optional('SHORTNAMES', yesOrNo) ?? false,
    refetch,
    clean: refetch,
  };
}

function readServer(values: SectionValues, path: (text: string) => string): SyncServer {
  const server = values.required('URL', (text) => {
    const address = parseServerAddress(withDefaultScheme(unquoted(text.replaceAll('\\', '/'))));
    if (address.path) throw badValue("give the server's name alone, and put the folder in each TRANSFER.");
    return address.server;
  });
  const seconds = (text: string): number => wholeNumber(0, 86_400)(text) * SECOND;
  const isSftp = server.protocol === 'sftp';
  for (const verb of isSftp ? ['TLS', 'CHARSET'] : ['IDENTITY']) {
    values.optional(verb, () => {
      throw badValue(`it ${isSftp ? 'does not go with' : 'needs'} an sftp:// address.`);
    });
  }
  const tls = values.optional('TLS', (text) => {
    if (!yesOrNo(text) && !isSftp && server.tls === 'required')
      throw badValue('it cannot be NO for an ftps:// address.');
    return yesOrNo(text) ? 'required' : 'off';
  });
  const settings = {
    ...server,
    port: values.optional('PORT', portNumber) ?? server.port,
    user: values.optional('USER', unquoted) ?? server.user,
    password: values.optional('PASSWORD', String) ?? server.password,
    ...(tls && { tls }),
    identity: values.optional('IDENTITY', path),
    pin: values.optional('PIN', unquoted),
    charset: values.optional('CHARSET', unquoted),
    attempts: values.optional('RETRY', wholeNumber(0, 10_000)) || 1,
    retryDelayMs: values.optional('RETRY_DELAY', seconds) ?? 3 * SECOND,
    listTimeoutMs: values.optional('LIST_DELAY', seconds) || undefined,
    timeoutMs: values.optional('TIMEOUT_DELAY', seconds) || undefined,
  };
  return validated(syncServerSchema, settings, 'a setting is wrong');
}
