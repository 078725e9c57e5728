import { delimiter, join } from 'node:path';
import which from 'which';
import { type MailSettings, mailSettingsSchema } from '../../shared/protocol/areas/mail.ts';
import { CONFIG_FOLDER } from '../files/folders.ts';
import { readStoredFile, writeStoredFile } from '../files/stored-file.ts';

const FORMAT = { name: 'sitewake-mail', version: 1, schema: mailSettingsSchema };
const FILE = join(CONFIG_FOLDER, 'mail.json');

export async function readMailSettings(): Promise<MailSettings> {
  return (await readStoredFile(FORMAT, FILE)) ?? {};
}

export async function saveMailSettings({ server, from }: MailSettings): Promise<void> {
  const stored = (await readMailSettings()).server;
  // A stored password must not follow a change of server.
  const same = stored?.host === server?.host && stored?.user === server?.user;
  const password = server?.password ?? (same ? stored?.password : undefined);
  await writeStoredFile(FORMAT, FILE, { server: server && { ...server, password }, from });
}

/** Cron and browsers often give a PATH without /usr/sbin, where sendmail usually is. */
export function findSendmail(): Promise<string | null> {
  return which('sendmail', { nothrow: true, path: [process.env.PATH, '/usr/sbin'].join(delimiter) });
}
