import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { codeOf } from '../../../shared/trouble.ts';
import { LARGE_BYTES } from '../state/content.ts';
import { STATE_START } from '../state/sync-state.ts';
import { nameOf } from '../state/tree.ts';

/** The dotfiles that web servers and hosting services read, or that sites serve. */
const WEB_DOTFILES =
  /^\.(ht(access|passwds?|digest|groups?|users?)|well-known|user\.ini|ftpaccess|nojekyll|domains|vite)$/i;

/** Known by the name of a file or folder, in any letter case. */
const SECRET_NAMES: readonly (readonly [what: string, name: RegExp])[] = [
  ['version control', /^(\.(git|svn|hg|bzr|jj|fslckout)|_darcs|_fossil_)$/i],
  ['version control', /^CVS$/],
  ["a mirror's own records", /^\.sitewake$/i],
  ['an environment file', /^(\.env(rc|[ ._-](?!(.*[._-])?(example|sample|template|dist)$).*)?|.+\.env)$/i],
  ['a private key', /^(\.ssh|\.gnupg|id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)([._-].*)?|.*\.(ppk|p12|pfx|jks))$/i],
  ['a file of passwords', /^(webutil(\W.*)?\.ini(\W.*)?|[._]netrc|\.(git-credentials|pgpass|aws|ftpconfig))$/i],
  [
    'a file of passwords',
    /^\.(my(login)?\.cnf|pypirc|s3cfg|boto|kube|docker(cfg)?|azure|vault-token|password-store)$/i,
  ],
  ['a history of commands', /^\.(\w+[_-])?history$/i],
];

/** The names of backups that editors and people leave: `#a#`, `.a.swp`, `a~`, `a.bak`. */
const BACKUP_NAME = /^#(.+)#$|^\.(.+)\.sw[a-p]$|^(.+?)(?:~|\.(?:bak|backup|old|orig|save|tmp))$/i;

/** In a file of data, a header that opens a line is enough. Pages and programs may well quote one. */
const KEY_HEADER = /^(?:\xef\xbb\xbf)?(?:[ \t]*-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File|AGE-SECRET-KEY-1)/m;
const PAGE_OR_PROGRAM = /\.(x?html?|css|[mc]?[jt]sx?|map|php|py|rb|pl|md|rst|xml|svg)$/i;
/** The text between BEGIN and END, also where a program's quotes and escapes break it up. */
const PEM_KEY_BODY = /BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----).){60,16000})-----END /gs;
/** Settings that are harmless until they hold a login: those that Sitewake reads, npm's, and editors' FTP accounts. */
const LOGIN_FILES: readonly (readonly [name: RegExp, ...content: RegExp[]])[] = [
  [/\.ini$|^webutil\b/i, /\[FTP[\]:]/i, /^[ \t]*PASSWORD[ \t]*=/im],
  [/\.list$/i, /^[ \t]*URL[ \t]*=/im, /^[ \t]*(Auth|Header|Webhook)[ \t]*=[ \t]*(?!none\b)\S|:\/\/[^\s/]*:[^\s/]*@/im],
  [/pluck|\.conf$/i, /^[ \t]*name[ \t]/im, /^[ \t]*url[ \t]/im, /^[ \t]*pass[ \t]+\S/im],
  [/cookie.*\.txt$/i, /^\S+\t(TRUE|FALSE)\t\S*\t(TRUE|FALSE)\t/m],
  [/^\.npmrc$/i, /_(auth|authToken|password) *= *[^\s$]/],
  [/^\.?s?ftp(-config|-sync)?\.json$/i, /"password"/],
];
/** `password = x`, `"authToken": "x"` or a login in an address, but not a reference such as `token: ${TOKEN}`. */
const CREDENTIAL =
  /(pass(word|wd)?|secret|token|(api|access|secret)[_-]?key)["']?[ \t]*[=:][ \t]*["']?[^\s"'$<{]|:\/\/[^\s/:]+:[^\s/$]+@/i;
const ENV_EXAMPLE = /\.(example|sample|template|dist)$/i;
const MEDIA = /\.(png|jpe?g|gif|webp|avif|ico|woff2?|ttf|pdf|mp[34]|webm|ogg|zip|[gx]z|br)$/i;
/** No file of one key, or of settings, is larger. */
const SMALL_BYTES = 32 * 1024;

/** Whether a path is, or lies in, a dotfile that web sites do not use. Programs keep their logins in such files. */
export function isPrivateDotfile(path: string): boolean {
  return path.split(/[/\\]/).some((name) => /^\.(?!\.?$)/.test(name) && !WEB_DOTFILES.test(name));
}

function originalName(path: string): string {
  const name = nameOf(path);
  const original = BACKUP_NAME.exec(name)?.slice(1).join('');
  return original ? originalName(original) : name;
}

/** What kind of secret the name suggests, if any. */
export function secretByName(path: string): string | undefined {
  const name = originalName(path);
  return SECRET_NAMES.find(([, pattern]) => pattern.test(name))?.[0];
}

/** A secret that only its owner may read stays so in a new place. Other files get the default, which a web server needs. */
export function privateMode(path: string, mode: number | undefined): number | undefined {
  const isSensitive = isPrivateDotfile(path) || looksLikeKey(path) || path.split('/').some(secretByName);
  return isSensitive && mode !== undefined && (mode & 0o044) === 0 ? mode | 0o600 : undefined;
}

export function looksLikeKey(path: string): boolean {
  return /\.(pem|key)$/i.test(path);
}

/** What kind of secret a file holds under another name. A `.pem` or `.key` counts unless it is public or Keynote's. */
export function secretByContent(file: string, size: number, { isDotfile = false } = {}): string | undefined {
  const name = originalName(basename(file));
  const isKey = looksLikeKey(name);
  const [, ...login] = LOGIN_FILES.find(([pattern]) => pattern.test(name)) ?? [];
  if (size > LARGE_BYTES || MEDIA.test(name)) return undefined;
  const bytes = readFileSync(file);
  if (bytes.toString('latin1', 0, STATE_START.length) === STATE_START) return "a sync's state";
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  if (size > SMALL_BYTES && !isKey && login.length === 0 && !isUtf16 && !bytes.includes('PRIVATE KEY'))
    return undefined;
  const text = isUtf16 ? bytes.toString('utf16le', 2) : bytes.toString('latin1');
  const isMarked = (isKey && !/^PK|-----BEGIN /.test(text)) || (!PAGE_OR_PROGRAM.test(name) && KEY_HEADER.test(text));
  if (isMarked || holdsWholeKey(text) || isDerKey(bytes)) return 'a private key';
  const holdsLogin =
    (login.length > 0 && login.every((pattern) => pattern.test(text))) ||
    (isDotfile && !PAGE_OR_PROGRAM.test(name) && !ENV_EXAMPLE.test(name) && CREDENTIAL.test(text));
  return holdsLogin ? 'a file of passwords' : undefined;
}

/** A key in a manual is cut short with dots, and does not count. */
function holdsWholeKey(text: string): boolean {
  return [...text.matchAll(PEM_KEY_BODY)].some(
    ([, body = '']) => /[\w+/\\]{60}/.test(body) && !/\.{3}|\xe2\x80\xa6/.test(body),
  );
}

function isDerKey(key: Buffer): boolean {
  const parses = (type: 'pkcs8' | 'pkcs1' | 'sec1'): boolean => {
    try {
      return Boolean(createPrivateKey({ key, format: 'der', type }));
    } catch (error) {
      return codeOf(error) === 'ERR_MISSING_PASSPHRASE';
    }
  };
  return key[0] === 0x30 && (['pkcs8', 'pkcs1', 'sec1'] as const).some(parses);
}
