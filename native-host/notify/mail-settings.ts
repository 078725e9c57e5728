import { readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import which from 'which';
import { type MailSettings, mailSettingsSchema } from '../../shared/protocol/areas/mail.ts';
import { readStored, type StoredFormat, writeStored } from '../../shared/stored-format.ts';
import { CONFIG_FOLDER } from '../files/folders.ts';
import { ifMissing } from '../files/system-error.ts';
import { writeWhole } from '../files/write.ts';

const FORMAT: StoredFormat<MailSettings> = { name: 'sitewake-mail', version: 1, schema: mailSettingsSchema };
const FILE = join(CONFIG_FOLDER, 'mail.json');

export async function readMailSettings(): Promise<MailSettings> {
  const text = await readFile(FILE, 'utf8').catch(ifMissing);
  return text === undefined ? {} : readStored(FORMAT, text, FILE);
}

export async function saveMailSettings({ server, from }: MailSettings): Promise<void> {
  const stored = (await readMailSettings()).server;
  // A stored password must not follow a change of server.
  const same = stored?.host === server?.host && stored?.user === server?.user;
  const password = server?.password ?? (same ? stored?.password : undefined);
  await writeWhole(FILE, writeStored(FORMAT, { server: server && { ...server, password }, from }), { secret: true });
}

/** Cron and browsers give a PATH without its usual folder. */
export function findSendmail(): Promise<string | null> {
  return which('sendmail', { nothrow: true, path: [process.env.PATH, '/usr/sbin'].join(delimiter) });
}
