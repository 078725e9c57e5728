// Plain JavaScript, because it runs before anything is installed.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { requireNamespaces } from './namespaces.js';
import { areServersUnpacked, unpackServers } from './servers/unpacked-servers.js';

const folders = [...process.env.PATH.split(delimiter), '/usr/sbin'];
const program = (...names) => names.some((name) => folders.some((folder) => existsSync(join(folder, name))));
const pythonModule = (name) => existsSync(`/usr/lib/python3/dist-packages/${name}`);

/** Debian packages, and whether what they bring is here. */
const test = {
  chromium: program('chromium'),
  'firefox-esr': program('firefox-esr', 'firefox'),
  xvfb: program('Xvfb'),
  xdotool: program('xdotool'),
  openssl: program('openssl'),
  vsftpd: program('vsftpd'),
  'python3-pyftpdlib': pythonModule('pyftpdlib'),
  'python3-openssl': pythonModule('OpenSSL'),
};
const bench = {
  ...test,
  'nginx-light': program('nginx'),
  ...Object.fromEntries(
    ['wget', 'wget2', 'httrack', 'lftp', 'rclone', 'urlwatch', 'time'].map((name) => [name, program(name)]),
  ),
  'python3-html2text': pythonModule('html2text'),
  'python3.11-doc': existsSync('/usr/share/doc/python3.11/html/index.html'),
  'postgresql-doc-15': existsSync('/usr/share/doc/postgresql-doc-15/html/index.html'),
  // For their manuals, on which pluck's builder is scored.
  ...Object.fromEntries(
    ['valgrind', 'libxslt1-dev', 'libffi-dev', 'libjs-underscore', 'ninja-build', 'libexpat1-dev', 'bc'].map((name) => [
      name,
      existsSync(`/usr/share/doc/${name}`),
    ]),
  ),
  'apache2-doc': existsSync('/usr/share/doc/apache2-doc/manual/index.html'),
};

const missing = Object.entries({ test, bench }[process.argv[2]]).flatMap(([name, here]) => (here ? [] : [name]));
if (missing.length > 0) {
  const command = `apt-get update && apt-get install -y --no-install-recommends ${missing.join(' ')}`;
  if (process.getuid?.() !== 0 || !program('apt-get')) {
    console.error(`Some programs are missing. On Debian, this installs them:\n\n  sudo sh -c '${command}'\n`);
    process.exit(1);
  }
  execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

try {
  requireNamespaces();
  // A fresh machine may have no package lists yet.
  if (!areServersUnpacked() && missing.length === 0 && process.getuid?.() === 0) execSync('apt-get update');
  unpackServers();
} catch (error) {
  console.error(`${error.message}\n`);
  process.exit(1);
}
