import { realpathSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import which from 'which';
import { COMMAND_FILE, shellQuote, standaloneCommand } from './wrapper.ts';

/** What starts this Sitewake in the user's terminal: `sitewake` where that is installed, else Node with its file. */
export function typedCommand(): string {
  // A quoted path cannot begin a command in PowerShell.
  if (process.platform === 'win32') return `node ${shellQuote(COMMAND_FILE)}`;
  // A browser's PATH may lack the folder of Node, where npm puts its commands. Those that npm adds for a script do not last.
  const folders = [...(process.env.PATH?.split(delimiter) ?? []), dirname(process.execPath)];
  const path = folders.filter((folder) => !folder.endsWith('node_modules/.bin')).join(delimiter);
  const found = which.sync('sitewake', { path, nothrow: true });
  return found && realpathSync(found) === COMMAND_FILE ? 'sitewake' : standaloneCommand();
}
