import { homedir } from 'node:os';
import { join } from 'node:path';
import type { FtpServer } from '../../../shared/job/sync-job.ts';
import { readTextLeniently } from '../../files/read.ts';
import { ifMissing } from '../../files/system-error.ts';

interface NetrcEntry {
  machine?: string;
  login?: string;
  password?: string;
}

export function parseNetrc(text: string): NetrcEntry[] {
  const plain = text
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \t]*macdef\s.*(?:\n.*\S.*)*/gim, '')
    .replace(/^[ \t]*#.*/gm, '');
  const entries: NetrcEntry[] = [];
  const pairs = /#.*|(default)(?!\S)|(\S+)\s+(?:"((?:\\.|[^"\\\n])*)"(?!\S)|(\S+))/gi;
  for (const [, isDefault, word, quoted, bare] of plain.matchAll(pairs)) {
    const key = word?.toLowerCase();
    if (isDefault || key === 'machine') entries.push({});
    const entry = entries.at(-1);
    if (entry && (key === 'machine' || key === 'login' || key === 'password')) {
      entry[key] = bare ?? quoted?.replace(/\\(.)/g, '$1');
    }
  }
  return entries;
}

/** Fills in a missing login from this host's own entry. `default` is ignored, since it would go to any server. */
export async function withNetrcLogin(server: FtpServer): Promise<FtpServer> {
  if (server.password !== undefined) return server;
  const text = await readTextLeniently(process.env.NETRC || join(homedir(), '.netrc')).catch(ifMissing);
  const entry = parseNetrc(text ?? '').find(
    ({ machine, login }) =>
      machine?.toLowerCase() === server.host.toLowerCase() && (!server.user || !login || login === server.user),
  );
  return entry ? { ...server, user: server.user || entry.login, password: entry.password } : server;
}
