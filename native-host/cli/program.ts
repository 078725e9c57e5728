import { Command, CommanderError } from 'commander';
import { VERSION } from '../../shared/identity.ts';
import { maskPasswords } from '../../shared/mask-passwords.ts';
import { codeOf } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';
import { warn } from './output/print.ts';

/** A file in `commands/`, named for its command and loaded only when that is called. */
interface CommandFile {
  /** Adds arguments, options and the action, which sets `process.exitCode` when that is not 0. */
  define(command: Command): void;
  /** The exit status of a wrong call or a thrown error, when it is not 2. */
  readonly troubleStatus?: number;
}

/** In the order of the help. */
const SUMMARIES: Readonly<Record<string, string>> = {
  diff: 'show what changed between two saved pages',
  watch: 'check the pages of a url.list for changes',
  pluck: 'build a page from pieces of other pages',
  mirror: 'copy a site for offline use, or update the copy',
  grab: 'save one page with its images and styles',
  serve: 'show a mirrored site on this computer',
  search: 'search the text of a mirrored site',
  sync: 'sync a folder with an FTP or SFTP server',
  trash: 'list or restore what a sync or mirror replaced',
  run: 'run the blocks of a WEBUTIL.INI',
  map: 'map a site or a folder, and check its links',
  jobs: 'list saved mirror and sync jobs, or run those that are due',
  schedule: 'run saved jobs and the watches of the extension with the browser closed',
  open: 'open a browser with Sitewake ready to use',
  install: 'register the host with your browsers',
  uninstall: 'undo install, keeping your data',
  doctor: 'check the installation and name the fix for each fault',
  allow: 'let jobs from the browser use a folder, or your SSH keys for a server',
};

const files = import.meta.glob<CommandFile>('./commands/*.ts');

/** Commander quotes what it refuses, such as `--pasword=secret` or a malformed `--header`. */
function withoutSecrets(message: string): string {
  return maskPasswords(message)
    .replace(/(unknown option '(?:--[^=']*(?==)|-\w)).*'/, "$1'")
    .replace(/(--(?:auth|header|password|proxy|user)\b[^']*' argument) '.*' (?=is invalid)/s, '$1 ');
}

export async function runCommandLine(args: readonly string[]): Promise<void> {
  // `sitewake … | head` closes the pipe early, which is no failure.
  process.stdout.on('error', (error) => {
    if (codeOf(error) === 'EPIPE') return;
    warn(`sitewake: ${explain(error)}`);
    process.exitCode = 2;
  });
  const program = new Command('sitewake')
    .description('Watches, keeps and maps the web.')
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError('(add --help for the usage)')
    .configureOutput({ outputError: (message, write) => write(withoutSecrets(message)) })
    .exitOverride();
  for (const [name, summary] of Object.entries(SUMMARIES)) program.command(name).description(summary);

  const name = (args[0] === 'help' ? args[1] : args[0]) ?? '';
  const file = await files[`./commands/${name}.ts`]?.();
  file?.define(program.commands.find((command) => command.name() === name) ?? program.command(name, { hidden: true }));
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) warn(`sitewake ${name}: ${maskPasswords(explain(error))}`);
    else if (error.exitCode === 0) return;
    process.exitCode = file?.troubleStatus ?? 2;
  }
}
