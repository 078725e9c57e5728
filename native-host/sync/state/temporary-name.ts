import { posix } from 'node:path';
import { digest } from '../../files/digest.ts';
import { childOf, nameOf, parentOf } from './tree.ts';

const TEMPORARY = /\.sitewake-([\da-f]{8})[\da-f]{12}(?:\.[^.]*)?$/;

/**
 * `index.php` becomes `index.sitewake-….php` and `.htpasswd` becomes `.htpasswd.sitewake-…`, so a web server treats
 * them as it does the real ones. The name is the same for the same `version`, which lets a later run resume.
 */
export function temporaryName(path: string, owner: string, version: string): string {
  // Some servers alter a name that ends in a space.
  const { name, ext } = posix.parse(nameOf(path).trimEnd() || '_');
  const id = digest(`${path}\n${version}`, 12);
  const stem = [...name].slice(0, 40).join('');
  return childOf(parentOf(path), `${stem}.sitewake-${owner.slice(0, 8)}${id}${ext.length > 32 ? '' : ext}`);
}

export function isTemporary(name: string): boolean {
  return TEMPORARY.test(name);
}

/** Whether this sync wrote it. Another pair of folders, or another computer, may still be writing its own. */
export function isTemporaryOf(name: string, owner: string): boolean {
  return TEMPORARY.exec(name)?.[1] === owner.slice(0, 8);
}
