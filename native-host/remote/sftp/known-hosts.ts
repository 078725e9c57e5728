import { createHash, createHmac, randomBytes } from 'node:crypto';
import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { linesOf } from '../../../shared/text/user-file.ts';
import { readTextLeniently } from '../../files/read.ts';
import { ifMissing } from '../../files/system-error.ts';
import { matchesPatterns } from './host-patterns.ts';

export interface KnownKey {
  /** `@revoked`, `@cert-authority` or empty. */
  readonly marker: string;
  readonly type: string;
  readonly key: Buffer;
  readonly file: string;
  readonly line: number;
}

/** As `ssh` shows it. */
export function keyFingerprintOf(key: Buffer): string {
  return `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
}

/** A public key starts with the name of its type, such as `ssh-ed25519`. */
export function keyTypeOf(key: Buffer): string {
  return key.toString('latin1', 4, 4 + key.readUInt32BE());
}

function hashedName(name: string, salt: Buffer): string {
  return `|1|${salt.toString('base64')}|${createHmac('sha1', salt).update(name).digest('base64')}`;
}

/** The entries for `name`, which is `host`, or `[host]:port` for a port other than 22. */
export function knownKeysIn(text: string, file: string, name: string): KnownKey[] {
  return linesOf(text).flatMap(({ number: line, text }) => {
    const [, marker = '', hosts, type = '', key = ''] = /^(?:(@\S+)\s+)?([^#\s]\S*)\s+(\S+)\s+(\S+)/.exec(text) ?? [];
    const salt = hosts?.startsWith('|1|') && Buffer.from(hosts.split('|')[2] ?? '', 'base64');
    const applies = salt ? hashedName(name, salt) === hosts : hosts && matchesPatterns(hosts.split(','), name);
    return applies ? { marker: marker.toLowerCase(), type, key: Buffer.from(key, 'base64'), file, line } : [];
  });
}

export async function readKnownKeys(files: readonly string[], name: string): Promise<KnownKey[]> {
  const read = async (file: string): Promise<KnownKey[]> =>
    knownKeysIn((await readTextLeniently(file).catch(ifMissing)) ?? '', file, name);
  return (await Promise.all(files.map(read))).flat();
}

export async function addKnownKey(
  file: string,
  name: string,
  key: Buffer,
  { hashed }: { hashed: boolean },
): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const before = await readTextLeniently(file).catch(ifMissing);
  const entry = `${hashed ? hashedName(name, randomBytes(20)) : name} ${keyTypeOf(key)} ${key.toString('base64')}\n`;
  await appendFile(file, before && !before.endsWith('\n') ? `\n${entry}` : entry, { mode: 0o600 });
}
