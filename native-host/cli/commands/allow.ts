import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { Trouble } from '../../../shared/trouble.ts';
import { LIBRARY_FOLDER } from '../../files/folders.ts';
import { resolveSymlinks } from '../../files/paths.ts';
import { ifMissing } from '../../files/system-error.ts';
import { changeGrants, grantedFolders, refuseOwnFolders } from '../../jobs/allowed-folders.ts';
import { printLine } from '../output/print.ts';

export function define(command: Command): void {
  command
    .argument('[dir]', 'the folder, with all below it; without one, the allowed folders are listed')
    .option('--revoke', 'take the permission back')
    .action(async (dir: string | undefined, { revoke }: { revoke?: boolean }) => {
      if (dir) return (revoke ? revokeGrant : grant)(resolveSymlinks(resolve(dir)));
      if (revoke) throw new Trouble('no-folder', 'Name the folder to take back. "sitewake allow" lists them.');
      for (const folder of [LIBRARY_FOLDER, ...(await grantedFolders())]) printLine(folder);
    });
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
