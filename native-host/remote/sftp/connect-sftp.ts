import type { SftpServer } from '../../../shared/job/sync-job.ts';
import type { LoginDialog, RemoteConnector } from '../interface/file-system.ts';
import type { SshCredentials } from './authenticate.ts';
import { findDestination, type SshDestination } from './destination.ts';
import { HostKeyCheck } from './host-key.ts';
import { findIdentities } from './identities.ts';
import { accountOf, keyGrants } from './key-grants.ts';
import type { SshLogin } from './login.ts';
import { SftpSession } from './session.ts';
import { SftpFileSystem } from './sftp-file-system.ts';

export const connectSftp: RemoteConnector<SftpServer> = async (
  server,
  { connections, signal, wire, dialog: given },
) => {
  const found = await findDestination(server);
  // A job from the browser changes nothing in ~/.ssh. It trusts a new key through its own pin.
  const destination: SshDestination = server.needsGrant
    ? { ...found, onUnknownKey: 'refuse', mayPrompt: false }
    : found;
  for (const sentence of destination.ignored) given.warn?.(sentence);
  const { dialog, openQuestions } = watched(destination.mayPrompt ? given : { warn: given.warn });
  const [hostKey, credentials] = await Promise.all([
    HostKeyCheck.load(destination, server.pin, dialog),
    findCredentials(server, destination, dialog),
  ]);
  const timeoutMs = Math.max(server.timeoutMs, 1);
  const session = new SftpSession(
    { destination, credentials, hostKey, dialog, openQuestions, timeoutMs, wire },
    server,
  );
  signal.addEventListener('abort', () => session.close());
  if (signal.aborted) session.close();
  const home = await session.retrying(async () =>
    (await session.connection()).request<string>('name the login folder', 'REALPATH .', (sftp, done) =>
      sftp.realpath('.', done),
    ),
  );
  return new SftpFileSystem(session, { server, destination, home, connections });
};

async function findCredentials(
  server: SftpServer,
  destination: SshDestination,
  dialog: LoginDialog,
): Promise<SshCredentials> {
  const { password, needsGrant } = server;
  const account = accountOf(destination);
  const grant = needsGrant
    ? (await keyGrants()).find((each) => each.account === account)
    : { identity: server.identity };
  const notes = new Set<string>();
  if (!grant) {
    // The address as the job has it, so that the command finds the same entry of ~/.ssh/config.
    const address = accountOf({ ...destination, host: server.host });
    notes.add(
      `To let jobs from the browser use your SSH keys there, run this in a terminal: sitewake allow ${address}`,
    );
    return { identities: [], password, notes };
  }
  const identities = await findIdentities(destination, {
    file: grant.identity,
    dialog,
    note: (text) => notes.add(text),
  });
  return { identities, password, notes };
}

function watched({ confirm, ask, warn }: LoginDialog): Pick<SshLogin, 'dialog' | 'openQuestions'> {
  const openQuestions = new Set<Promise<unknown>>();
  const noted = <Answer>(question?: (text: string) => Promise<Answer>): typeof question =>
    question &&
    ((text) => {
      const answer = question(text);
      openQuestions.add(answer);
      return answer.finally(() => openQuestions.delete(answer));
    });
  return { dialog: { confirm: noted(confirm), ask: noted(ask), warn }, openQuestions };
}
