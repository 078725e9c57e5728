import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { isScpAddress, isServerUrl } from '../../../shared/job/server-address.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { LIBRARY_FOLDER } from '../../files/folders.ts';
import { isFolder, resolveSymlinks } from '../../files/paths.ts';
import { ifMissing } from '../../files/system-error.ts';
import { changeGrants, grantedFolders, refuseOwnFolders } from '../../jobs/allowed-folders.ts';
import { keyGrants } from '../../remote/sftp/key-grants.ts';
import { printLine } from '../output/print.ts';

interface AllowOptions {
  readonly revoke?: boolean;
  readonly identity?: string;
}

export function define(command: Command): void {
  command
    .argument('[place]', 'a folder, with all below it, or an SFTP server; without one, what is allowed is listed')
    .option('--identity <file>', 'for a server: allow only this key, instead of your usual keys and the agent')
    .option('--revoke', 'take the permission back')
    .addHelpText(
      'after',
      `
Examples:
  sitewake allow ~/Sites/club
  sitewake allow sftp://me@example.org`,
    )
    .action(allowAction);
}

async function allowAction(place: string | undefined, { revoke, identity }: AllowOptions): Promise<void> {
  const address = place && serverAddressIn(place);
  if (identity && (revoke || !address)) throw new Trouble('bad-call', '--identity is for allowing an SFTP server.');
  if (address) return (await import('../allow-server.ts')).allowServer(address, { revoke, identity });
  if (place) return (revoke ? revokeGrant : grant)(resolveSymlinks(resolve(place)));
  if (revoke) throw new Trouble('no-folder', 'Name the folder or server to take back. "sitewake allow" lists them.');
  for (const folder of [LIBRARY_FOLDER, ...(await grantedFolders())]) printLine(folder);
  for (const { account, identity } of await keyGrants())
    printLine(identity ? `${account} (with ${identity})` : account);
}

/** `me@example.org` needs no colon here, unless there is a folder of that name. */
function serverAddressIn(place: string): string | undefined {
  if (isServerUrl(place)) return place;
  return isFolder(place) ? undefined : [place, ...(place.includes('@') ? [`${place}:`] : [])].find(isScpAddress);
}

async function grant(folder: string): Promise<void> {
  const found = await stat(folder).catch(ifMissing);
  if (found && !found.isDirectory()) throw new Trouble('not-a-folder', `${folder} is a file, not a folder.`);
  refuseOwnFolders(folder);
  await changeGrants((folders) => [...new Set([...folders, folder])]);
  printLine(`Jobs from the browser may now read and write ${folder}${found ? '' : ', which does not exist yet'}.`);
}

async function revokeGrant(folder: string): Promise<void> {
  await changeGrants((folders) => {
    if (folders.includes(folder)) return folders.filter((other) => other !== folder);
    throw new Trouble('not-granted', `${folder} was not granted. "sitewake allow" lists the folders that were.`);
  });
  printLine(`The permission for ${folder} is taken back.`);
}
