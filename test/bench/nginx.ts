import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import which from 'which';
import { scratch } from '../support/scratch.ts';
import { makeCertificate } from '../support/servers/certificate.ts';
import { startSite } from '../support/servers/site.ts';
import { BEHIND_LAG, startLag } from './lag.ts';

/**
 * Serves `root` on loopback, over HTTP/1.1 or over TLS with HTTP/2, `rttMs` away. `directives` go into its server block.
 * `env` makes the command trust the certificate, and `certFile` is for the peers.
 */
export async function startNginx(root: string, { http2 = false, rttMs = 0, directives = '' } = {}) {
  const placeholder = await startSite();
  await placeholder.stop();
  const { port } = placeholder;
  const tls = http2 ? makeCertificate() : undefined;
  const folder = scratch({
    'nginx.conf': `daemon off; user ${userInfo().username}; pid nginx.pid;
      events { worker_connections 4096; }
      http {
        include /etc/nginx/mime.types; default_type application/octet-stream; access_log off; sendfile on;
        ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`).join(' ')}
        server {
          listen ${rttMs ? BEHIND_LAG : '127.0.0.1'}:${port} ${tls ? 'ssl http2' : ''} backlog=4096;
          ${tls ? `ssl_certificate ${tls.certFile}; ssl_certificate_key ${tls.keyFile};` : ''}
          ssl_protocols TLSv1.2 TLSv1.3;
          root "${root}";
          ${directives}
        }
      }`,
  });
  const program = which.sync('nginx', { nothrow: true }) ?? '/usr/sbin/nginx';
  const nginx = spawn(program, ['-p', folder, '-c', 'nginx.conf', '-e', 'error.log'], { stdio: 'inherit' });
  const ended = once(nginx, 'exit');
  const kill = () => nginx.kill();
  process.once('exit', kill);
  // It writes this file once it listens.
  while (!existsSync(join(folder, 'nginx.pid'))) {
    if (nginx.exitCode !== null) throw new Error('nginx could not start.');
    await sleep(10);
  }
  const lag = rttMs ? await startLag(rttMs, [port]) : undefined;
  return {
    port,
    url: (path = '/') => (tls ? `https://localhost:${port}${path}` : `http://127.0.0.1:${port}${path}`),
    certFile: tls?.certFile,
    env: tls ? { NODE_EXTRA_CA_CERTS: tls.certFile } : {},
    async stop() {
      process.off('exit', kill);
      kill();
      await Promise.all([ended, lag?.stop()]);
    },
  };
}
