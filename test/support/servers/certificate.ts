import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { need } from '../prerequisites.js';
import { scratch } from '../scratch.ts';

/** A self-signed certificate for loopback. The command trusts it when NODE_EXTRA_CA_CERTS names `certFile`. */
export function makeCertificate(names = 'DNS:localhost,IP:127.0.0.1') {
  need('openssl');
  const folder = scratch();
  const [keyFile, certFile] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = 'req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost'.split(' ');
  execFileSync('openssl', [...request, '-addext', `subjectAltName=${names}`, '-keyout', keyFile, '-out', certFile], {
    stdio: 'pipe',
  });
  return { keyFile, certFile, key: readFileSync(keyFile), cert: readFileSync(certFile) };
}
