// Plain JavaScript, because it runs before anything is installed.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SERVERS_FOLDER = fileURLToPath(new URL('../../.servers', import.meta.url));
export const OPENSSH_FOLDER = `${SERVERS_FOLDER}-openssh`;
/** uid_wrapper lets a server believe that it changes its user, which a user namespace of one user forbids. */
const PACKAGES = ['pure-ftpd', 'pure-ftpd-common', 'proftpd-core', 'libuid-wrapper'];

export const areServersUnpacked = () => existsSync(SERVERS_FOLDER);
export const isOpenSshUnpacked = () => existsSync(OPENSSH_FOLDER);

/** Debian's FTP servers cannot be installed side by side, and installing sshd would open the machine to logins. */
export function unpackServers() {
  unpack(PACKAGES, SERVERS_FOLDER);
  unpack(['openssh-server', 'openssh-sftp-server'], OPENSSH_FOLDER);
}

function unpack(packages, folder) {
  if (existsSync(folder)) return;
  const cwd = mkdtempSync(`${SERVERS_FOLDER}-`);
  const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  try {
    const missingLibraries = packages.flatMap(
      (name) =>
        run('apt-get', 'install', '--simulate', '--no-install-recommends', name).match(/(?<=^Inst )lib\S+/gm) ?? [],
    );
    run('apt-get', 'download', ...new Set([...packages, ...missingLibraries]));
    for (const archive of readdirSync(cwd)) run('dpkg', '-x', archive, 'root');
    renameSync(join(cwd, 'root'), folder);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
