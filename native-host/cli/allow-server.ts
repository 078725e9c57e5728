import { parseServerAddress } from '../../shared/job/server-address.ts';
import { Trouble } from '../../shared/trouble.ts';
import { resolveUserPath } from '../files/paths.ts';
import { readBytes } from '../files/read.ts';
import { findDestination } from '../remote/sftp/destination.ts';
import { accountOf, changeKeyGrants } from '../remote/sftp/key-grants.ts';
import { printLine } from './output/print.ts';

/** Grants or takes back the use of the user's SSH keys for one account. It does not connect. */
export async function allowServer(address: string, options: { revoke?: boolean; identity?: string }): Promise<void> {
  const { server } = parseServerAddress(address);
  if (server.protocol !== 'sftp')
    throw new Trouble('bad-call', 'Only an SFTP server needs allowing, for the use of your keys.');
  const account = accountOf(await findDestination(server));
  const identity = options.identity && resolveUserPath('', options.identity);
  if (identity) await readBytes(identity);
  await changeKeyGrants((grants) => {
    const others = grants.filter((grant) => grant.account !== account);
    if (!options.revoke) return [...others, { account, identity }];
    if (others.length < grants.length) return others;
    throw new Trouble('not-granted', `${account} was not granted. "sitewake allow" lists the servers that were.`);
  });
  printLine(
    options.revoke
      ? `The permission for ${account} is taken back.`
      : `Jobs from the browser may now log in to ${account} with ${identity ?? 'your SSH keys and agent'}.`,
  );
}
