import { join } from 'node:path';
import * as v from 'valibot';
import { formatServerUrl } from '../../../shared/job/server-address.ts';
import { CONFIG_FOLDER, DATA_FOLDER } from '../../files/folders.ts';
import { withLock } from '../../files/lock.ts';
import { readStoredFile, writeStoredFile } from '../../files/stored-file.ts';

const grantSchema = v.object({ account: v.string(), identity: v.optional(v.string()) });
const FORMAT = { name: 'sitewake-allowed-servers', version: 1, schema: v.object({ servers: v.array(grantSchema) }) };
const FILE = join(CONFIG_FOLDER, 'allowed-servers.json');

/** Lets jobs from the browser log in to one account with the user's keys, or with only the `identity` file. */
type KeyGrant = v.InferOutput<typeof grantSchema>;

/** Give it the real host and not an alias, so that a grant does not follow when the alias comes to mean another. */
export function accountOf({ host, port, user }: { host: string; port: number; user: string }): string {
  return formatServerUrl({ protocol: 'sftp', host, user, port: port === 22 ? undefined : port }).slice(0, -1);
}

export async function keyGrants(): Promise<KeyGrant[]> {
  return (await readStoredFile(FORMAT, FILE))?.servers ?? [];
}

export function changeKeyGrants(change: (grants: KeyGrant[]) => KeyGrant[]): Promise<void> {
  const write = async (): Promise<void> => writeStoredFile(FORMAT, FILE, { servers: change(await keyGrants()) });
  return withLock(join(DATA_FOLDER, 'allow.lock'), FILE, write, { waitMs: 5000 });
}
