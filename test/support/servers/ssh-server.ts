import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { need } from '../prerequisites.js';
import { scratch } from '../scratch.ts';
import { startServer } from './ftp-servers.ts';
import { OPENSSH_FOLDER } from './unpacked-servers.js';

export interface SshdOptions {
  root?: string;
  files?: Record<string, string | Uint8Array>;
  host?: string;
  port?: number;
  /** Serves only `internal-sftp`, to a user without a shell. These are its arguments. */
  internalSftp?: string;
  /** The types of its keys. */
  hostKeys?: string[];
  /** The user's public keys, besides that of `key`. */
  authorized?: string[];
  /** Lines of sshd_config, which overrule the usual ones. */
  settings?: string[];
  /** Gives the user an empty disk of this size, which the test cannot see. */
  diskSize?: string;
}

/** A new key pair. `options` are further ones of ssh-keygen. */
export function makeKey(type = 'ed25519', passphrase = '', ...options: string[]) {
  need('openssh-client');
  const file = join(scratch(), `id_${type}`);
  // Few rounds and bits, since the defaults take seconds.
  const quick = ['-a', '1', ...(type === 'rsa' ? ['-b', '2048'] : [])];
  const said = execFileSync('ssh-keygen', ['-t', type, '-N', passphrase, '-C', type, '-f', file, ...quick, ...options]);
  return {
    file,
    text: readFileSync(file, 'utf8'),
    publicKey: readFileSync(`${file}.pub`, 'utf8').trim(),
    fingerprint: /SHA256:\S+/.exec(String(said))[0],
  };
}

/** sshd runs as its only user and sees nothing of this machine but its programs. All its processes end with it. */
const JAIL = `cd "$1"; mkdir -p home/alice dev openssh
if [ "$4" ]; then mount -t tmpfs -o size=$4 none home/alice; else mount --bind "$2" home/alice; fi
mount --bind -o ro "$3" openssh
for f in usr bin lib lib64; do if [ -d /$f ]; then mkdir $f; mount --bind -o ro /$f $f; fi; done
for f in null urandom; do touch dev/$f; mount --bind /dev/$f dev/$f; done
echo $$ > pid
exec unshare --map-user=1000 --map-group=1000 --root=. --pid --kill-child \\
  env LD_LIBRARY_PATH="$(echo openssh/usr/lib/*-linux-* openssh/lib/*-linux-* | sed 's,openssh,/&,g; s/ /:/g')" \\
  /openssh/usr/sbin/sshd -D -E /log -f /sshd_config`;

/** Real OpenSSH on loopback. `alice` logs in at /home/alice, with `key` or the password. */
export async function startSshd({
  internalSftp,
  hostKeys = ['ed25519'],
  authorized = [],
  settings = [],
  diskSize = '',
  ...options
}: SshdOptions = {}) {
  need('user namespaces', 'openssl', 'the OpenSSH server');
  const key = makeKey();
  const ownKeys = hostKeys.map((type) => makeKey(type));
  const jail = scratch({
    authorized_keys: [key.publicKey, ...authorized].join('\n'),
    'etc/group': 'alice:x:1000:\n',
    'etc/pam.d/sshd':
      'auth required pam_unix.so nodelay\naccount required pam_permit.so\nsession required pam_permit.so\n',
  });
  const server = await startServer(options, ({ host, port, root, password }) => {
    const hash = execFileSync('openssl', ['passwd', '-1', password], { encoding: 'utf8' }).trim();
    const shell = internalSftp === undefined ? '/bin/sh' : '/bin/false';
    writeFileSync(join(jail, 'etc/passwd'), `alice:${hash}:1000:1000::/home/alice:${shell}\n`);
    for (const [index, { file }] of ownKeys.entries()) cpSync(file, join(jail, `host-key-${index}`));
    const lines = [
      ...settings,
      ...ownKeys.map((_, index) => `HostKey /host-key-${index}`),
      ...[`ListenAddress ${host}:${port}`, 'PidFile none', 'AuthorizedKeysFile /authorized_keys', 'StrictModes no'],
      ...['KbdInteractiveAuthentication no', 'DisableForwarding yes', 'MaxStartups 100', 'LogLevel VERBOSE'],
      ...(internalSftp === undefined
        ? ['Subsystem sftp /openssh/usr/lib/openssh/sftp-server']
        : ['Subsystem sftp internal-sftp', `ForceCommand internal-sftp ${internalSftp}`]),
    ];
    writeFileSync(join(jail, 'sshd_config'), `${lines.join('\n')}\n`);
    return ['unshare', '-rm', 'sh', '-ec', JAIL, 'sh', jail, root, OPENSSH_FOLDER, diskSize];
  });
  const childrenOf = (pid: string) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim();
  return {
    ...reachedAt(server.port, key, ownKeys[0]),
    root: server.root,
    user: server.user,
    password: server.password,
    key,
    hostKeys: ownKeys,
    stop: server.stop,
    log: () => readFileSync(join(jail, 'log'), 'utf8'),
    /** Whether every session has ended, so that no request of a broken connection is still being carried out. */
    isIdle: () => childrenOf(childrenOf(readFileSync(join(jail, 'pid'), 'utf8').trim())) === '',
  };
}

export type SshTestServer = Awaited<ReturnType<typeof startSshd>>;
type Key = ReturnType<typeof makeKey>;

/** What a client needs for a server that it reaches at this port. */
export function reachedAt(port: number, key: Key, hostKey: Key) {
  const knownHost = `[127.0.0.1]:${port} ${hostKey.publicKey}\n`;
  return {
    port,
    knownHost,
    url: (path = '') => `sftp://alice@127.0.0.1:${port}/${path}`,
    /** Gives a home the user's key and the server's. */
    setUp(home: string) {
      mkdirSync(join(home, '.ssh'), { recursive: true });
      cpSync(key.file, join(home, '.ssh/id_ed25519'));
      writeFileSync(join(home, '.ssh/known_hosts'), knownHost);
      return home;
    },
  };
}
