import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { need } from '../prerequisites.js';
import { scratch } from '../scratch.ts';
import { type FtpOptions, startServer } from './ftp-servers.ts';
import { SERVERS_FOLDER } from './unpacked-servers.js';

type Options = Pick<FtpOptions, 'root' | 'files' | 'launcher'>;

/** The command that runs an unpacked server as the root of a user namespace, where it can confine its clients. */
function unpacked(program: string, ...args: string[]) {
  const architecture = readdirSync(join(SERVERS_FOLDER, 'usr/lib')).find((name) => name.includes('-linux-'));
  const libraries = ['usr/lib', 'lib'].map((folder) => join(SERVERS_FOLDER, folder, architecture));
  const environment = [`LD_LIBRARY_PATH=${libraries.join(':')}`, 'LD_PRELOAD=libuid_wrapper.so', 'UID_WRAPPER=1'];
  return ['unshare', '-r', 'env', ...environment, join(SERVERS_FOLDER, 'usr/sbin', program), ...args];
}

function passwordFile({ user, password, root }: { user?: string; password?: string; root?: string }, rest: string) {
  const hash = execFileSync('openssl', ['passwd', '-6', password], { encoding: 'utf8' }).trim();
  const file = join(scratch(), 'passwd');
  writeFileSync(file, `${user}:${hash}:1000:1000::${root}${rest}\n`, { mode: 0o600 });
  return file;
}

/** Lists at most `limit` entries of a folder, counting `.` and `..`. `flags` are further ones of pure-ftpd. */
export function startPureFtpd({
  limit = 10_000,
  flags = [],
  ...options
}: Options & { limit?: number; flags?: string[] } = {}) {
  need('user namespaces', 'Pure-FTPd and ProFTPD', 'openssl');
  return startServer(options, (given) => {
    const users = passwordFile(given, '/./::::::::::::');
    execFileSync(join(SERVERS_FOLDER, 'usr/bin/pure-pw'), ['mkdb', `${users}.pdb`, '-f', users]);
    const login = ['-l', `puredb:${users}.pdb`, '-E', '-H', '-u', '1000', '-f', 'none', '-g', `${users}.pid`];
    return unpacked('pure-ftpd', ...login, '-S', `${given.host},${given.port}`, '-L', `${limit}:8`, ...flags);
  });
}

/** Its user is not the owner of the files. `settings` are further lines of proftpd.conf. */
export function startProftpd({ settings = [], ...options }: Options & { settings?: string[] } = {}) {
  need('user namespaces', 'Pure-FTPd and ProFTPD', 'openssl');
  return startServer(options, (given) => {
    const users = passwordFile(given, ':/bin/sh');
    const lines = [
      ...[
        `DefaultAddress ${given.host}`,
        `Port ${given.port}`,
        'SocketBindTight on',
        'UseIPv6 off',
        'UseReverseDNS off',
      ],
      ...[`AuthUserFile ${users}`, 'AuthOrder mod_auth_file.c', 'RequireValidShell off', 'UseFtpUsers off'],
      ...[`PidFile ${users}.pid`, 'ScoreboardFile off', 'WtmpLog off', 'TransferLog none', 'DelayEngine off'],
      ...['DelayTable none', 'ControlsEngine off', 'CapabilitiesEngine off', 'DefaultRoot ~', 'AllowOverwrite on'],
      ...settings,
    ];
    writeFileSync(`${users}.conf`, `${lines.join('\n')}\n`);
    return unpacked('proftpd', '--nodaemon', '--quiet', '-S', given.host, '--config', `${users}.conf`);
  });
}
