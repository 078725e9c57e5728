import { isIP } from 'node:net';
import { type ConnectionOptions, connect, createSecureContext, type SecureContext, type TLSSocket } from 'node:tls';
import type { FtpServer } from '../../../shared/job/sync-job.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { ControlConnection } from './control.ts';

const CERTIFICATE_FAULTS: Readonly<Record<string, string>> = {
  DEPTH_ZERO_SELF_SIGNED_CERT: 'is self-signed',
  CERT_HAS_EXPIRED: 'has expired',
  ERR_TLS_CERT_ALTNAME_INVALID: "is for another name, perhaps that of the hosting company's server",
};

let secureContext: SecureContext | undefined;

/** The certificate is judged after the handshake, by the functions below, so that a pinned one can pass. */
export function connectSecurely(host: string, options: ConnectionOptions): TLSSocket {
  secureContext ??= createSecureContext();
  const servername = isIP(host) ? undefined : host;
  return connect({ host, servername, secureContext, rejectUnauthorized: false, ...options });
}

/** Switches the control connection to TLS. Nothing may be sent on it before this has returned. */
export async function secureControl(control: ControlConnection, server: FtpServer): Promise<void> {
  const socket = connectSecurely(server.host, { socket: control.socket });
  control.socket = socket;
  const late = setTimeout(() => control.closeWithError(new Error('TLS did not start in time')), server.timeoutMs);
  await Promise.race([new Promise((done) => socket.once('secureConnect', done)), control.ended]);
  clearTimeout(late);
  if (control.failure) throw control.failure;

  const { fingerprint256: found = '' } = socket.getPeerCertificate();
  control.fingerprint = found;
  if (server.pin ? hexDigits(server.pin) === hexDigits(found) : socket.authorized) return;
  const cause = String(socket.authorizationError);
  const fault = server.pin ? 'is not the pinned one' : (CERTIFICATE_FAULTS[cause] ?? `is not trusted (${cause})`);
  const message = `The certificate of ${server.host} ${fault}. Its fingerprint is ${hexDigits(found)}.`;
  throw new Trouble('untrusted-certificate', message);
}

/** Whether a data connection leads to the server that the control connection has checked. */
export function isSamePeer(data: TLSSocket, control: ControlConnection): boolean {
  return data.isSessionReused() || data.getPeerCertificate().fingerprint256 === control.fingerprint;
}

function hexDigits(fingerprint: string): string {
  return fingerprint.replaceAll(':', '').toLowerCase();
}
