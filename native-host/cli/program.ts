import { Command, CommanderError } from 'commander';
import { VERSION } from '../../shared/identity.ts';
import { maskPasswords } from '../../shared/mask-passwords.ts';
import { codeOf } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';
import { type CommandFile, SUMMARIES } from './command.ts';
import { warn } from './output/print.ts';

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
