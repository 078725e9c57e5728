import { readFileSync } from 'node:fs';
import { nameOf } from './tree.ts';

/** Known by the name of a file or folder, in any letter case. */
const SECRET_NAMES: readonly (readonly [what: string, name: RegExp])[] = [
  ['version control', /^(\.(git|svn|hg|bzr|jj|fslckout)|_darcs|_fossil_)$/i],
  ['version control', /^CVS$/],
  ['an environment file', /^(\.env(rc|~|[._-](?!(example|sample|template|dist)$).*)?|.+\.env)$/i],
  ['a private key', /^(\.ssh|\.gnupg|id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)([._-].*)?|.*\.(ppk|p12|pfx|jks))$/i],
  ['a file of passwords', /^(webutil\.ini(\W.*)?|[._]netrc|\.git-credentials)$/i],
];

const PRIVATE_KEY = /(?:^|\n|"private_key": *")-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----|^PuTTY-User-Key-File/;
const KEY_BYTES = 32 * 1024;
/** Pages and programs may well quote a key's header. */
const NEVER_A_KEY = /\.(html?|css|[mc]?js|map|ts|php|py|md|rst|xml|svg|png|jpe?g|gif|webp|avif|ico|woff2?|pdf)$/i;

/** What kind of secret the name suggests, if any. */
export function secretByName(path: string): string | undefined {
  const name = nameOf(path);
  return SECRET_NAMES.find(([, pattern]) => pattern.test(name))?.[0];
}

export function looksLikeKey(path: string): boolean {
  return /\.(pem|key)$/i.test(path);
}

/** What kind of secret a file holds under another name. A `.pem` or `.key` counts unless it is public or Keynote's. */
export function secretByContent(file: string, size: number): string | undefined {
  if (size > KEY_BYTES || NEVER_A_KEY.test(file)) return undefined;
  const text = readFileSync(file, 'latin1');
  if (PRIVATE_KEY.test(text) || (looksLikeKey(file) && !/^PK|-----BEGIN /.test(text))) return 'a private key';
  const isWebutil = /\.ini$/i.test(file) && /\[FTP[\]:]/i.test(text) && /^[ \t]*PASSWORD[ \t]*=/im.test(text);
  return isWebutil ? 'a file of passwords' : undefined;
}
