import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { nameOf } from './tree.ts';

/** Known by the name of a file or folder, in any letter case. */
const SECRET_NAMES: readonly (readonly [what: string, name: RegExp])[] = [
  ['version control', /^(\.(git|svn|hg|bzr|jj|fslckout)|_darcs|_fossil_)$/i],
  ['version control', /^CVS$/],
  ['an environment file', /^(\.env(rc|[ ._-](?!(.*[._-])?(example|sample|template|dist)$).*)?|.+\.env)$/i],
  ['a private key', /^(\.ssh|\.gnupg|id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)([._-].*)?|.*\.(ppk|p12|pfx|jks))$/i],
  ['a file of passwords', /^(webutil(\W.*)?\.ini(\W.*)?|[._]netrc|\.(git-credentials|pgpass|aws|ftpconfig))$/i],
];

/** The marks of the copies that editors and people leave: `#a#`, `.a.swp`, `a~`, `a.bak`. */
const COPY = /^#(.+)#$|^\.(.+)\.sw[a-p]$|^(.+?)(?:~|\.(?:bak|backup|old|orig|save|tmp))$/i;

/** A header that opens a line, or that has a key's body after it, as in JSON and shell variables. */
const PRIVATE_KEY =
  /^(?:\xef\xbb\xbf)?(?:[ \t]*-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File|AGE-SECRET-KEY-1)|PRIVATE KEY-----(?:\s|\\[rn])*[\w+/]{40}/m;
/** Settings that are harmless until they hold a login: WEBUTIL.INI under any name, npm's, and editors' FTP accounts. */
const LOGINS: readonly (readonly [name: RegExp, ...content: RegExp[]])[] = [
  [/\.ini$|^webutil\b/i, /\[FTP[\]:]/i, /^[ \t]*PASSWORD[ \t]*=/im],
  [/^\.npmrc$/i, /_(auth|authToken|password) *= *[^\s$]/],
  [/^\.?s?ftp(-config|-sync)?\.json$/i, /"password"/],
];
const SEARCHED_BYTES = { any: 32 * 1024, likely: 1024 * 1024 } as const;
/** Pages and programs may well quote a key's header. */
const NEVER_A_KEY = /\.(html?|css|[mc]?js|map|ts|php|py|md|rst|xml|svg|png|jpe?g|gif|webp|avif|ico|woff2?|pdf)$/i;

function originalName(path: string): string {
  const name = nameOf(path);
  const original = COPY.exec(name)?.slice(1).join('');
  return original ? originalName(original) : name;
}

/** What kind of secret the name suggests, if any. */
export function secretByName(path: string): string | undefined {
  const name = originalName(path);
  return SECRET_NAMES.find(([, pattern]) => pattern.test(name))?.[0];
}

export function looksLikeKey(path: string): boolean {
  return /\.(pem|key)$/i.test(path);
}

/** What kind of secret a file holds under another name. A `.pem` or `.key` counts unless it is public or Keynote's. */
export function secretByContent(file: string, size: number): string | undefined {
  const name = originalName(basename(file));
  const isKey = looksLikeKey(name);
  const [, ...login] = LOGINS.find(([pattern]) => pattern.test(name)) ?? [];
  if (size > SEARCHED_BYTES[isKey || login.length > 0 ? 'likely' : 'any'] || NEVER_A_KEY.test(name)) return undefined;
  // Without its zeros, UTF-16 reads as well.
  const text = readFileSync(file, 'latin1').replace(/^\xff\xfe|\0/g, '');
  if (PRIVATE_KEY.test(text) || (isKey && !/^PK|-----BEGIN /.test(text))) return 'a private key';
  return login.length > 0 && login.every((pattern) => pattern.test(text)) ? 'a file of passwords' : undefined;
}
