import type { Command } from 'commander';
import { type SyncJob, type SyncSummary, syncJobSchema } from '../../../shared/job/sync-job.ts';
import { validated } from '../../../shared/stored-format.ts';
import { count, parseBytes } from '../../../shared/text/format.ts';
import { splitGlobs } from '../../../shared/text/glob.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { readBytes } from '../../files/read.ts';
import { runJob } from '../../jobs/run-job.ts';
import { readIgnoreRules } from '../../sync/scope/ignore-rules.ts';
import { counted, positiveInteger, repeated } from '../option-values.ts';
import { printLine, warn } from '../output/print.ts';
import { printSummary } from '../output/print-summary.ts';
import { runInTerminal } from '../output/terminal-job.ts';
import { readSides, type ServerOptions, withPassword } from '../sync-server.ts';

/** Options that are named as fields of the job pass straight into it. */
interface SyncOptions extends Partial<Omit<SyncJob, 'overwrite'>>, ServerOptions {
  readonly twoWay?: boolean;
  readonly excludeFrom?: string[];
  readonly state?: string;
  readonly maxSize?: string;
  readonly overwrite: boolean;
  readonly verbose: number;
  readonly json?: boolean;
}

const PLAN_WORDS = {
  upload: 'upload',
  download: 'download',
  conflict: 'keep both',
  'delete-local': 'delete here',
  'delete-remote': 'delete there',
} as const;

export function define(command: Command): void {
  command
    .argument('<from>', 'a folder, a file, an ftp://, ftps:// or sftp:// address, or user@host:path')
    .argument('<to>', 'the other side')
    .option('--delete', 'also delete from the target what the source no longer has')
    .option('--two-way', 'carry changes and deletes both ways, keeping both versions of a conflict')
    .option('-n, --dry-run', 'print the plan and change nothing')
    .option('--force', 'delete even when that looks like a mistake, and files that the source never had')
    .option('--include <globs>', 'only these files', repeated)
    .option('--exclude <globs>', 'leave out these files and folders, and never delete them', repeated)
    .option('--exclude-from <file>', "leave out what this file lists, by .gitignore's rules", repeated)
    .option('--state <file>', 'remember what was synced in this file, as for a CI cache')
    .option(
      '--allow <globs>',
      'upload these although they are dotfiles, look like secrets, or are links that leave the source',
      repeated,
    )
    .option('--max-size <size>', 'leave out larger files, as in 20M')
    .option('--no-overwrite', 'copy only files that the target lacks')
    .option('--no-trash', 'keep no copy of what is replaced or deleted')
    .option('--connections <n>', 'how many to open at most (default: 8)', positiveInteger)
    .option('--plain', 'use no TLS, and send the password in clear')
    .option('--pin <fingerprint>', 'trust only the certificate or SSH host key with this SHA-256 fingerprint')
    .option('--identity <file>', 'log in to an SFTP server with this private key')
    .option('--charset <name>', "the charset of the server's file names (default: utf-8)")
    .option('--timeout <duration>', 'how long the server may stay silent (default: 30s)')
    .option('--attempts <n>', 'how often to try to connect (default: 3)', positiveInteger)
    .option('-v, --verbose', 'name each file; twice, also show the conversation with the server', counted, 0)
    .option('--json', 'print the summary as JSON')
    .addHelpText(
      'after',
      `
FTP's password comes from the address, SITEWAKE_FTP_PASSWORD, ~/.netrc or a prompt.
SFTP logs in as ssh would, or with SITEWAKE_SSH_KEY or SITEWAKE_SFTP_PASSWORD.
The address's path counts from the login folder; ftp://host//var/www is absolute.

Examples:
  sitewake sync site ftp://me@example.org/public_html --delete
  sitewake sync site me@example.org:public_html
  sitewake sync ftp://ftp.example.org/pub/docs docs --include '*.pdf'`,
    )
    .action(syncAction);
}

async function syncAction(from: string, to: string, options: SyncOptions): Promise<void> {
  const job = { ...jobOf(from, to, options), ignoreRules: await rulesIn(options.excludeFrom) };
  const server = await withPassword(job.server);
  const shown = { verbose: options.verbose > 0, wire: options.verbose > 1 };
  const summary = await runInTerminal((context) => runJob({ ...job, server }, context), shown);
  if (!options.json) printDetails(summary);
  printSummary(summary, { json: options.json, inFull: shown.verbose });
  if (server.protocol !== 'sftp' && !server.user && summary.failed.some(({ code }) => code === 'refused')) {
    warn('The login was anonymous. To name a user, write ftp://user@host/.');
  }
}

async function rulesIn(files: readonly string[] = []): Promise<string[]> {
  return (await Promise.all(files.map(async (file) => readIgnoreRules(await readBytes(file), file)))).flat();
}

function jobOf(from: string, to: string, options: SyncOptions): SyncJob {
  const { server, path, local, isFromServer } = readSides(from, to, options);
  if (options.twoWay && !options.overwrite) throw new Trouble('bad-call', '--no-overwrite does not go with --two-way.');
  const job = {
    ...options,
    kind: 'sync',
    server,
    local,
    remote: path,
    direction: options.twoWay ? 'both' : isFromServer ? 'download' : 'upload',
    overwrite: options.overwrite ? 'changed' : 'never',
    include: options.include?.flatMap(splitGlobs),
    exclude: options.exclude?.flatMap(splitGlobs),
    allow: options.allow?.flatMap(splitGlobs),
    stateFile: options.state,
    maxBytes: options.maxSize === undefined ? undefined : parseBytes(options.maxSize),
  };
  return validated(syncJobSchema, job, 'An option is wrong');
}

function printDetails({ plan, conflicts, trashed }: SyncSummary): void {
  for (const { action, path } of plan ?? []) printLine(`${PLAN_WORDS[action].padEnd(13)}${path.replace(/\n/g, ' ')}`);
  if (plan) printLine('This was a dry run: nothing was changed. A real run would give:');
  for (const { path, copy } of conflicts)
    printLine(`Conflict: ${path} changed on both sides. The server's version is now ${copy}.`);
  if (trashed > 0) printLine(`Kept ${count(trashed, 'old version')} in the trash: see \`sitewake trash\`.`);
}
