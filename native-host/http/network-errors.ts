import { codeOf, messageOf, Trouble } from '../../shared/trouble.ts';
import type { TroubleCode } from '../../shared/trouble-code.ts';

/** Codes of the system and of libraries, then our code and message. The first match counts. */
const CAUSES: readonly (readonly [RegExp, TroubleCode, string])[] = [
  [/^(ENOTFOUND|ENODATA)$/, 'unknown-host', 'The name HOST was not found. Check the address.'],
  [/^EAI_/, 'unreachable', 'The name HOST could not be looked up. Check the network.'],
  [/^ECONNREFUSED$/, 'unreachable', 'Could not connect to HOST: it refused the connection.'],
  [/^E(NET|HOST)(UNREACH|DOWN)$|^EADDRNOTAVAIL$/, 'unreachable', 'Could not connect to HOST. Check the network.'],
  [/^ETIMEDOUT$/, 'timeout', 'HOST did not answer in time.'],
  [/^CERT_HAS_EXPIRED$/, 'bad-certificate', 'The certificate of HOST has expired.'],
  [/^CERT_NOT_YET_VALID$/, 'bad-certificate', 'The certificate of HOST is not valid yet. Check the clock.'],
  [/ALTNAME/, 'bad-certificate', 'The certificate of HOST was made for another name.'],
  [
    /CERT|^UNABLE_TO_|^INVALID_(CA|PURPOSE)$|^PATH_LENGTH_EXCEEDED$/,
    'bad-certificate',
    'The certificate of HOST is not signed by a known authority. To trust it, name its file in NODE_EXTRA_CA_CERTS.',
  ],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, 'bad-reply', 'HOST does not speak HTTPS. Try http:// instead.'],
  [/^ERR_SSL_|^EPROTO$/, 'bad-reply', 'No secure connection could be agreed with HOST.'],
  [/HEADERS?_OVERFLOW/, 'bad-reply', 'HOST sent headers that are too large.'],
  [/^HPE_|^HTTPParserError$|LENGTH_MISMATCH|^ERR_ASSERTION$/, 'bad-reply', 'HOST sent a reply that is not valid HTTP.'],
  [
    /^(ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_SOCKET|ERR_HTTP2_.*)$/,
    'reset',
    'HOST closed the connection without a reply.',
  ],
];

/** Why there is no reply from `host`, in plain words. */
export function networkTrouble(cause: unknown, host: string): Trouble {
  if (cause instanceof Trouble) return cause;
  const name = codeOf(cause) ?? (cause as Error).name;
  const [, code = 'unreachable', message] = CAUSES.find(([pattern]) => pattern.test(name)) ?? [];
  const text = message?.replace('HOST', () => host) ?? `Could not reach ${host}: ${messageOf(cause)}`;
  return new Trouble(code, text, { cause });
}

export function cutOff(host: string, cause?: unknown): Trouble {
  return new Trouble('cut-off', `The reply from ${host} was cut off.`, { cause });
}

/** The error for a connection that closed without one of its own. */
export function connectionLost(): Error {
  return Object.assign(new Error('The connection was closed.'), { code: 'ECONNRESET' });
}

const onReusedConnection = new WeakSet<object>();

export function markReusedConnection(error: Error): Error {
  onReusedConnection.add(error);
  return error;
}

/** Whether the server had closed a kept connection just as the request was sent on it, so that a new one may work. */
export function isStaleConnection(error: unknown): boolean {
  return error instanceof Trouble && error.code === 'reset' && onReusedConnection.has(error.cause as object);
}
