// Plain JavaScript, because it runs before anything is installed.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { hasProgram, hasPythonModule, PACKAGES } from './prerequisites.js';
import { areServersUnpacked, isOpenSshUnpacked, unpackServers } from './servers/unpacked-servers.js';

/** Debian packages, and whether what they bring is here. */
const test = Object.fromEntries(Object.entries(PACKAGES).map(([name, isHere]) => [name, isHere()]));
const bench = {
  ...test,
  'nginx-light': hasProgram('nginx'),
  ...Object.fromEntries(
    ['wget', 'wget2', 'httrack', 'lftp', 'rclone', 'urlwatch', 'time'].map((name) => [name, hasProgram(name)]),
  ),
  'python3-html2text': hasPythonModule('html2text'),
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
  'sqlite3-doc': existsSync('/usr/share/doc/sqlite3/index.html'),
};

const missing = Object.entries({ test, bench }[process.argv[2]]).flatMap(([name, here]) => (here ? [] : [name]));
const mayInstall = process.getuid?.() === 0 && hasProgram('apt-get');
const run = (command) =>
  execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });

/** Tests skip what they cannot run and name it, so only the benchmarks and a full run stop here. */
function attempt(action) {
  try {
    action();
  } catch (error) {
    console.error(`${error.message}\n`);
    if (process.argv[2] === 'bench' || process.env.REQUIRE_ALL_TESTS) process.exit(1);
  }
}

const install = 'apt-get install -y --no-install-recommends';
if (mayInstall && (missing.length > 0 || !areServersUnpacked() || !isOpenSshUnpacked()))
  attempt(() => run('apt-get update'));
// One at a time, since Ubuntu lacks some of them.
if (mayInstall) for (const name of missing) attempt(() => run(`${install} ${name}`));
else if (missing.length > 0) {
  attempt(() => {
    throw new Error(
      `Some programs are missing. On Debian, this installs them:\n\n  sudo ${install} ${missing.join(' ')}`,
    );
  });
}
if (hasProgram('apt-get')) attempt(unpackServers);
