// Plain JavaScript, because it runs before anything is installed.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const FOLDER = fileURLToPath(new URL('../../.servers', import.meta.url));
/** uid_wrapper lets a server believe that it changes its user, which a user namespace of one user forbids. */
const PACKAGES = ['pure-ftpd', 'pure-ftpd-common', 'proftpd-core', 'libuid-wrapper'];

export const areServersUnpacked = () => existsSync(FOLDER);

/** Debian's FTP servers cannot be installed side by side, so these are only unpacked. Gives the folder they are in. */
export function unpackServers() {
  if (areServersUnpacked()) return FOLDER;
  const cwd = mkdtempSync(`${FOLDER}-`);
  const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  try {
    const missingLibraries = PACKAGES.flatMap(
      (name) =>
        run('apt-get', 'install', '--simulate', '--no-install-recommends', name).match(/(?<=^Inst )lib\S+/gm) ?? [],
    );
    run('apt-get', 'download', ...new Set([...PACKAGES, ...missingLibraries]));
    for (const archive of readdirSync(cwd)) run('dpkg', '-x', archive, 'root');
    renameSync(join(cwd, 'root'), FOLDER);
  } catch (error) {
    // Another test file may have been quicker.
    if (!areServersUnpacked()) throw error;
  } finally {
    rmSync(cwd, { recursive: true });
  }
  return FOLDER;
}
