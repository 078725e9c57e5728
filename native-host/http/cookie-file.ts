import type { SeedCookie } from '../../shared/job/mirror-job.ts';
import { linesOf, troubleAt } from '../../shared/text/user-file.ts';
import { readTextLeniently } from '../files/read.ts';

export async function readCookieFile(path: string): Promise<SeedCookie[]> {
  return parseCookieFile(await readTextLeniently(path), path);
}

/** Reads Netscape's cookies.txt, as curl, wget and browser add-ons write it. A message never quotes a line. */
export function parseCookieFile(text: string, file: string): SeedCookie[] {
  return linesOf(text).flatMap((line) => {
    const row = line.text.replace(/^#HttpOnly_/i, '');
    if (row === '' || row.startsWith('#')) return [];
    // Pasting turns tabs into spaces.
    const columns = row.split(row.includes('\t') ? '\t' : / +/).map((column) => column.trim());
    const [domain = '', subdomains, path, secure, expiry, name, ...value] = columns;
    if (name === undefined || !/^(true|false) (true|false) -?\d*(\.\d+)?$/i.test(`${subdomains} ${secure} ${expiry}`)) {
      throw troubleAt(file, line.number, 'this is not a cookie in the cookies.txt format, which has seven columns.');
    }
    return {
      name,
      value: value.join(' '),
      // wget adds the port, which cookies do not heed.
      domain: domain.replace(/(?<!:):\d+$/, ''),
      path,
      secure: secure?.toLowerCase() === 'true',
      hostOnly: subdomains?.toLowerCase() === 'false',
      expirationDate: Number(expiry) > 0 ? Number(expiry) : undefined,
    };
  });
}
