import type { Command } from 'commander';
import type { SyncOptions } from '../actions/sync.ts';
import { positiveInteger, repeated } from '../option-values.ts';

export function define(command: Command): void {
  command
    .argument('<from>', 'a folder, a file, or an ftp:// or ftps:// address')
    .argument('<to>', 'the other side')
    .option('--delete', 'also delete from the target what the source no longer has')
    .option('--two-way', 'carry changes and deletes both ways, keeping both versions of a conflict')
    .option('-n, --dry-run', 'print the plan and change nothing')
    .option('--force', 'delete even when that looks like a mistake, and files that the source never had')
    .option('--include <globs>', 'only these files', repeated)
    .option('--exclude <globs>', 'leave out these files and folders, and never delete them', repeated)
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
    .option('--pin <fingerprint>', 'trust only the certificate with this SHA-256 fingerprint')
    .option('--charset <name>', "the charset of the server's file names (default: utf-8)")
    .option('--timeout <duration>', 'how long the server may stay silent (default: 30s)')
    .option('--attempts <n>', 'how often to try to connect (default: 3)', positiveInteger)
    .option(
      '-v, --verbose',
      'name each file; twice, also show the conversation with the server',
      (_, level: number) => level + 1,
      0,
    )
    .option('--json', 'print the summary as JSON')
    .addHelpText(
      'after',
      `
The password comes from the address, SITEWAKE_FTP_PASSWORD, ~/.netrc or a prompt.
The address's path counts from the login folder; ftp://host//var/www is absolute.

Examples:
  sitewake sync site ftp://me@example.org/public_html --delete
  sitewake sync ftp://ftp.example.org/pub/docs docs --include '*.pdf'`,
    )
    .action(async (from: string, to: string, options: SyncOptions) => {
      await (await import('../actions/sync.ts')).syncCall(from, to, options);
    });
}
