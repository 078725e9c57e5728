import { spawn } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { need } from '../prerequisites.js';
import { scratch } from '../scratch.ts';
import { makeCertificate } from './certificate.ts';

export interface FtpOptions {
  /** The folder to serve. By default a new one that holds `files`. */
  root?: string;
  files?: Record<string, string | Uint8Array>;
  /** Required of clients, with a self-signed certificate. vsftpd also requires session reuse. */
  tls?: 'explicit' | 'implicit';
  /** Commands that the server does not know, such as `MDTM`. */
  without?: string[];
  /** The server gives its times in this zone. */
  timeZone?: string;
  maxConnections?: number;
  /** A loopback address to listen on, and one to name in PASV replies. */
  host?: string;
  advertise?: string;
  port?: number;
  passivePorts?: [first: number, last: number];
  /** A command that runs the server's own, such as a small disk's `launcher`. */
  launcher?: string[];
}

export type FtpTestServer = Awaited<ReturnType<typeof startServer>>;

/** Has MLSD and MFMT, checks the password, and lets `anonymous` read. */
export function startPyftpdlib(options: FtpOptions = {}) {
  need('python3-pyftpdlib', 'python3-openssl');
  return startServer(options, (settings) => [
    '/usr/bin/python3',
    join(import.meta.dirname, 'ftp-server.py'),
    JSON.stringify(settings),
  ]);
}

/** Has LIST and MDTM but no MLSD or MFMT, takes any password and logs in at `/site`. `settings` are further lines of vsftpd.conf. */
export function startVsftpd(options: FtpOptions & { settings?: Record<string, string | number> } = {}) {
  need('user namespaces', 'vsftpd');
  return startServer(
    options,
    (given) => {
      const jail = scratch({
        'etc/passwd': 'ftp:x:0:0::/site:/bin/false\n',
        'certificate.pem': given.certificate ? readFileSync(given.certificate) : '',
      });
      const yes = (...names: string[]) => Object.fromEntries(names.map((name) => [name, 'YES']));
      const settings = {
        ...yes('listen', 'anonymous_enable', 'write_enable', 'run_as_launching_user', 'pasv_promiscuous'),
        ...yes('anon_upload_enable', 'anon_mkdir_write_enable', 'anon_other_write_enable'),
        ...(given.tls && yes('ssl_enable', 'allow_anon_ssl', 'force_anon_logins_ssl', 'force_anon_data_ssl')),
        ...(given.tls && { require_ssl_reuse: 'YES', rsa_cert_file: '/certificate.pem' }),
        ...(given.tls === 'implicit' && yes('implicit_ssl')),
        ...(given.timeZone && yes('use_localtime')),
        ...(given.without && { cmds_denied: given.without.join(',') }),
        ...(given.advertise && { pasv_address: given.advertise }),
        ...(given.passivePorts && { pasv_min_port: given.passivePorts[0], pasv_max_port: given.passivePorts[1] }),
        max_per_ip: given.maxConnections ?? 0,
        listen_address: given.host,
        listen_port: given.port,
        anon_root: '/site',
        anon_umask: '022',
        anon_world_readable_only: 'NO',
        seccomp_sandbox: 'NO',
        isolate: 'NO',
        isolate_network: 'NO',
        ...options.settings,
      };
      const lines = Object.entries(settings).map(([key, value]) => `${key}=${value}\n`);
      writeFileSync(join(jail, 'vsftpd.conf'), lines.join(''));
      return ['unshare', '-rm', 'sh', '-ec', JAIL, 'sh', jail, given.root];
    },
    'ftp',
  );
}

/** Without privileges vsftpd does not confine itself, so it gets a namespace in which only `/site` is the tester's. */
const JAIL = `cd "$1"; mkdir site; mount --bind "$2" site
for f in usr lib lib64; do if [ -d /$f ]; then mkdir $f; mount --bind -o ro /$f $f; fi; done
exec /usr/sbin/chroot . /usr/sbin/vsftpd /vsftpd.conf`;

/** One file with both the key and the certificate, as both servers take it. */
function selfSigned() {
  const { key, cert } = makeCertificate();
  return join(scratch({ 'both.pem': Buffer.concat([cert, key]) }), 'both.pem');
}

let portsTried = 0;

/** From this process's own hundred, below those that the system hands out, so nothing takes it in the meantime. */
export async function freePort(): Promise<number> {
  const port = 10_100 + (process.pid % 220) * 100 + (portsTried++ % 100);
  const probe = createServer().listen(port, '127.0.0.1');
  try {
    await once(probe, 'listening');
  } catch (error) {
    if (error.code !== 'EADDRINUSE') throw error;
    return freePort();
  }
  await once(probe.close(), 'close');
  return port;
}

export async function startServer(
  options: FtpOptions,
  commandFor: (settings: FtpOptions & { certificate?: string; user: string; password: string }) => string[],
  user = 'alice',
) {
  const settings = {
    ...options,
    files: undefined,
    root: options.root ?? scratch(options.files),
    host: options.host ?? '127.0.0.1',
    port: options.port ?? (await freePort()),
    certificate: options.tls && selfSigned(),
    user,
    password: 'opensesame',
    log: join(scratch({ log: '' }), 'log'),
  };
  const { root, host, port, password } = settings;
  const [program, ...args] = [...(options.launcher ?? []), ...commandFor(settings)];
  const env = { ...process.env, TZ: options.timeZone ?? 'UTC' };
  const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'ignore', 'inherit'] });
  const ended = once(child, 'exit');
  const running = () => child.exitCode === null && child.signalCode === null;
  // The whole group, since vsftpd has processes for each client.
  const kill = () => running() && process.kill(-child.pid, 'SIGKILL');
  process.once('exit', kill);
  for (let listening = false; !listening; ) {
    if (!running()) throw new Error(`${program} did not start.`);
    await sleep(15);
    const probe = connect(port, host);
    listening = await once(probe, 'connect').then(
      () => true,
      () => false,
    );
    probe.destroy();
  }
  return {
    root,
    port,
    user,
    password,
    /** With TLS: a file for NODE_EXTRA_CA_CERTS, and the fingerprint to pin. */
    certificate: settings.certificate,
    pin: settings.certificate && new X509Certificate(readFileSync(settings.certificate)).fingerprint256,
    /** With the login. */
    url: (path = '') =>
      `${options.tls === 'implicit' ? 'ftps' : 'ftp'}://${user}:${password}@127.0.0.1:${port}/${path}`,
    /** Every command that pyftpdlib has received. */
    commands: () => readFileSync(settings.log, 'utf8').split('\n').filter(Boolean),
    async stop() {
      process.off('exit', kill);
      kill();
      await ended;
    },
  };
}
