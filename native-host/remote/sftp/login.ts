import { Socket } from 'node:net';
import ssh2, { type SFTPWrapper } from 'ssh2';
import { formatDuration } from '../../../shared/text/duration.ts';
import { codeOf, messageOf, Trouble } from '../../../shared/trouble.ts';
import type { LoginDialog, WireLog } from '../interface/file-system.ts';
import { networkCause } from '../interface/network-cause.ts';
import { algorithmsFor } from './algorithms.ts';
import { Authentication, type SshCredentials } from './authenticate.ts';
import { SftpConnection } from './connection.ts';
import type { SshDestination } from './destination.ts';
import type { HostKeyCheck } from './host-key.ts';

export interface SshLogin {
  readonly destination: SshDestination;
  readonly credentials: SshCredentials;
  readonly hostKey: HostKeyCheck;
  readonly dialog: LoginDialog;
  /** What the user has yet to answer. The server's silence does not count meanwhile. */
  readonly openQuestions: ReadonlySet<Promise<unknown>>;
  readonly timeoutMs: number;
  readonly wire: WireLog;
}

/** The library writes each packet in three pieces. This sends all that one turn of the event loop wrote together. */
class BatchingSocket extends Socket {
  override write(data: Uint8Array): boolean {
    if (!this.writableCorked) {
      this.cork();
      setImmediate(() => this.uncork());
    }
    return super.write(data);
  }
}

export async function logIn(login: SshLogin, signal: AbortSignal): Promise<SftpConnection> {
  const { unpinned } = login.hostKey;
  const seen = unpinned.length;
  try {
    return await logInOnce(login, signal);
  } catch (error) {
    if (unpinned.length === seen) throw error;
    // The pin may be that of another of the server's keys.
    return logIn(login, signal).catch((next) => {
      throw codeOf(next) === 'ssh-setting' ? error : next;
    });
  }
}

async function logInOnce(login: SshLogin, signal: AbortSignal): Promise<SftpConnection> {
  const { destination, credentials, hostKey, dialog, openQuestions, timeoutMs, wire } = login;
  const { host, port, user, family, localAddress } = destination;
  const place = `${host}:${port}`;
  const algorithms = algorithmsFor(destination, (names) => hostKey.rankAlgorithms(names));
  if ((algorithms.serverHostKey as string[]).length === 0)
    throw new Trouble('ssh-setting', `${host} has no other key.`);
  signal.throwIfAborted();
  const socket = new BatchingSocket().setNoDelay().setKeepAlive(true, 30_000);
  const client = new ssh2.Client();
  const unreachable = (cause: string): Trouble => new Trouble('no-connection', `Cannot connect to ${place}: ${cause}.`);
  let stop = (): void => {};
  let silence: NodeJS.Timeout | undefined;

  const opening = new Promise<SFTPWrapper>((resolve, reject) => {
    const authentication = new Authentication(destination, credentials, dialog, reject);
    stop = () => reject(signal.reason);
    signal.addEventListener('abort', stop);
    let wasAsking = false;
    silence = setInterval(() => {
      if (!wasAsking && openQuestions.size === 0)
        reject(unreachable(`no answer came within ${formatDuration(timeoutMs)}`));
      wasAsking = openQuestions.size > 0;
    }, timeoutMs);
    client
      .on('error', (error) => {
        const message = messageOf(error);
        // A key that cannot sign is noted, and the next one is tried.
        if (error.level === 'agent') return;
        if (/authentication failures/i.test(message)) reject(authentication.failure('too many tries'));
        else if (/no matching/i.test(message))
          reject(new Trouble('ssh-setting', `${place} cannot be used. ${message}.`));
        else reject(unreachable(/before handshake/.test(message) ? 'the server hung up' : networkCause(error)));
      })
      .on('close', () => reject(unreachable('the server hung up')))
      .on('connect', () => {
        // The library would wait in vain, since it takes an FTP greeting for a banner.
        socket.prependOnceListener('data', (first) => {
          if (/^220[ -]/.test(first.toString('latin1', 0, 4)))
            reject(new Trouble('bad-url', `${place} speaks FTP, not SFTP. Write ftp:// or ftps://.`));
        });
      })
      .on('handshake', ({ kex, cs }) => wire('R', `Key exchange ${kex}, cipher ${cs.cipher}`))
      .on('change password', () =>
        reject(new Trouble('bad-password', `The password of "${user}" has expired. Change it with ssh.`)),
      )
      .on('ready', () => {
        authentication.succeeded();
        silence?.refresh();
        client.sftp((error, sftp) =>
          error ? reject(socket.writable ? noSftp(host, error) : unreachable('the server hung up')) : resolve(sftp),
        );
      });
    wire('C', place);
    client.connect({
      sock: socket.connect({ host, port, family, localAddress }),
      username: user,
      algorithms,
      readyTimeout: 0,
      // This is asked again whenever the server renews the session's keys. The answer must then come at once: the library
      // corrupts what is sent while it waits.
      hostVerifier: (key: Buffer, done: (isTrusted: boolean) => void) =>
        hostKey.isVerified(key) || void hostKey.verify(key).then(() => done(true), reject),
      authHandler(offered, _isPartial, next): void {
        silence?.refresh();
        authentication
          .next(offered)
          .then((attempt) => {
            wire('S', `Login as ${user}: ${attempt.type === 'agent' ? 'publickey' : attempt.type}`);
            (next as (attempt: unknown) => void)(attempt);
          })
          .catch(reject);
      },
    });
  });
  try {
    return new SftpConnection(client, socket, await opening, { place, timeoutMs, wire });
  } catch (error) {
    socket.destroy();
    // A server hangs up on a user who takes long. The next try must not ask a second question beside the first.
    await Promise.allSettled(openQuestions);
    throw error;
  } finally {
    clearInterval(silence);
    silence = undefined;
    signal.removeEventListener('abort', stop);
  }
}

function noSftp(host: string, error: Error): Trouble {
  const cause = /packet/i.test(error.message)
    ? "Something there, such as the shell's start-up file, prints text at login."
    : 'Ask its owner to turn SFTP on for this user.';
  return new Trouble('no-sftp', `${host} took the login, but did not start SFTP. ${cause}`);
}
