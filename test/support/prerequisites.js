// What the tests need of a machine. Plain JavaScript, because `npm test` asks before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { areServersUnpacked, isOpenSshUnpacked } from './servers/unpacked-servers.js';

const folders = [...process.env.PATH.split(delimiter), '/usr/sbin'];
export const hasProgram = (name) => folders.some((folder) => existsSync(join(folder, name)));
export const hasPythonModule = (name) => existsSync(`/usr/lib/python3/dist-packages/${name}`);
// Ubuntu's browsers are snaps, which can neither read the tests' folders nor start the host.
const hasBrowser = (name) => hasProgram(name) && !existsSync(`/snap/bin/${name}`);

/** Debian's packages, and whether what they bring is here. */
export const PACKAGES = {
  chromium: () => hasBrowser('chromium'),
  'firefox-esr': () => hasBrowser('firefox-esr') || hasBrowser('firefox'),
  xvfb: () => hasProgram('Xvfb'),
  xdotool: () => hasProgram('xdotool'),
  iproute2: () => hasProgram('ip'),
  git: () => hasProgram('git'),
  openssl: () => /^OpenSSL/.test(spawnSync('openssl', ['version']).stdout),
  'openssh-client': () => hasProgram('ssh-keygen'),
  python3: () => existsSync('/usr/bin/python3'),
  cron: () => hasProgram('cron'),
  faketime: () => hasProgram('faketime'),
  vsftpd: () => hasProgram('vsftpd'),
  'python3-pyftpdlib': () => hasPythonModule('pyftpdlib'),
  'python3-openssl': () => hasPythonModule('OpenSSL'),
};

const PREREQUISITES = {
  ...PACKAGES,
  Linux: () => process.platform === 'linux',
  'user namespaces': () => spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', tmpdir()]).status === 0,
  'namespaces as root': () => spawnSync('unshare', ['-mpf', '--mount-proc', 'true']).status === 0,
  'Pure-FTPd and ProFTPD': areServersUnpacked,
  'the OpenSSH server': isOpenSshUnpacked,
};

const ADVICE = {
  Linux: "The end-to-end tests expect Linux's folders and file names. Use a Debian container or virtual machine.",
  'user namespaces': `\`unshare -rm\` is refused. To allow it:
    on Ubuntu       sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    on other Linux  sudo sysctl user.max_user_namespaces=10000
    in Docker       run with --security-opt seccomp=unconfined --security-opt apparmor=unconfined`,
  'namespaces as root':
    'Cron changes its user for each job, which only root may do. Run the tests as root in a container.',
  'Pure-FTPd and ProFTPD': '`npm test` unpacks them where `apt-get download` works.',
  'the OpenSSH server': '`npm test` unpacks it where `apt-get download` works.',
};

export const adviceFor = (name) => ADVICE[name] ?? `On Debian: sudo apt-get install ${name}`;

/** Call it before starting what needs these. If one is missing, runner.ts skips the test or the file that asked. */
export function need(...names) {
  const missing = names.find((name) => !PREREQUISITES[name]());
  if (missing) throw Object.assign(new Error(`This needs ${missing}. ${adviceFor(missing)}`), { missing });
}
