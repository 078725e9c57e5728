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

const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----|^PuTTY-User-Key-File/;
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

/** A `.pem` or `.key` is taken for one, unless it is plainly public or a Keynote presentation. */
export function holdsPrivateKey(file: string, size: number): boolean {
  if (size > KEY_BYTES || NEVER_A_KEY.test(file)) return false;
  const text = readFileSync(file, 'latin1');
  const header = PRIVATE_KEY.exec(text);
  if (looksLikeKey(file)) return header !== null || !/^PK|-----BEGIN /.test(text);
  return header !== null && (header.index < 2048 || !/\.\w+$/.test(file));
}
