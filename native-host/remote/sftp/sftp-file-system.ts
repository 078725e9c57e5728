import { posix } from 'node:path';
import pLimit from 'p-limit';
import type { Attributes } from 'ssh2';
import { formatServerUrl } from '../../../shared/job/server-address.ts';
import type { SftpServer } from '../../../shared/job/sync-job.ts';
import { SECOND } from '../../../shared/text/duration.ts';
import { codeOf, Trouble } from '../../../shared/trouble.ts';
import { ifRefused } from '../interface/errors.ts';
import type {
  RemoteEntry,
  RemoteFile,
  RemoteFileSystem,
  RemoteListing,
  TransferRange,
} from '../interface/file-system.ts';
import { relativeToHome, resolveFromHome } from '../interface/login-folder.ts';
import type { SftpConnection } from './connection.ts';
import type { SshDestination } from './destination.ts';
import { accountOf } from './key-grants.ts';
import { entryKindOf, fileOf, readFolder } from './listing.ts';
import type { SftpSession } from './session.ts';
import { readFile, writeFile } from './transfer.ts';

interface SftpFacts {
  readonly server: SftpServer;
  readonly destination: SshDestination;
  readonly home: string;
  readonly connections: number;
}

/** There is one connection. Each that the job allows stands for this many open files on it. */
const FILES_PER_CONNECTION = 16;
const SSH_FOLDER = /(?:^|[/\\])\.ssh(?:[/\\]|$)/i;

export class SftpFileSystem implements RemoteFileSystem {
  readonly charset = 'utf-8';
  readonly isEncrypted = true;
  readonly canResume = true;
  readonly canProveAbsence = true;
  readonly keepsModes = true;
  readonly batchSize = 64;
  readonly concurrency: number;
  readonly retrying: RemoteFileSystem['retrying'];
  readonly close: RemoteFileSystem['close'];
  /** Servers limit how many files and folders may be open. */
  readonly #handles: ReturnType<typeof pLimit>;

  constructor(
    private readonly session: SftpSession,
    private readonly facts: SftpFacts,
  ) {
    this.concurrency = facts.connections * FILES_PER_CONNECTION;
    this.#handles = pLimit(this.concurrency);
    this.retrying = session.retrying.bind(session);
    this.close = session.close.bind(session);
  }

  get failure(): unknown {
    return this.session.failure;
  }

  resolve(path: string): string {
    return this.#permitted(resolveFromHome(this.facts.home, path));
  }

  addressOf(path: string): string {
    return formatServerUrl(this.facts.server, relativeToHome(this.facts.home, path));
  }

  canonicalAddressOf(path: string): string {
    return `${accountOf(this.facts.destination)}/${path}`;
  }

  async list(folder: string): Promise<RemoteListing> {
    const listing = await this.retrying(() => this.#withHandle(folder, (connection) => readFolder(connection, folder)));
    if (!this.facts.server.needsGrant) return listing;
    return {
      ...listing,
      entries: listing.entries.map((entry) => (SSH_FOLDER.test(entry.name) ? { ...entry, kind: 'reserved' } : entry)),
    };
  }

  // Listings give exact times and show links as links, so these three have nothing to add.
  async withExactTimes(_folder: string, files: readonly RemoteEntry[]): Promise<RemoteEntry[]> {
    return [...files];
  }

  async disguisedLinksIn(): Promise<string[]> {
    return [];
  }

  async folderIdOf(): Promise<undefined> {
    return undefined;
  }

  async isFolder(path: string): Promise<boolean> {
    const attributes = await this.#attributesOf('stat', path).catch(ifRefused);
    return attributes !== undefined && entryKindOf(attributes) === 'folder';
  }

  async stat(path: string, { setTime }: { setTime?: number } = {}): Promise<RemoteFile | undefined> {
    // SFTP counts seconds in 32 bits without a sign.
    const time = Math.min(Math.max(Math.floor((setTime ?? 0) / SECOND), 0), 2 ** 32 - 1);
    const look = async (connection: SftpConnection): Promise<Attributes | undefined> => {
      const setting =
        setTime === undefined
          ? undefined
          : connection
              .request('set the time', `SETSTAT ${path}`, (sftp, done) => sftp.utimes(path, time, time, done))
              .then(() => true, ifRefused);
      const [isSet, attributes] = await Promise.all([
        setting,
        askAttributes(connection, 'stat', path).catch(ifRefused),
      ]);
      // A server may have answered the two requests in the other order.
      return isSet && attributes?.mtime !== time
        ? askAttributes(connection, 'stat', path).catch(ifRefused)
        : attributes;
    };
    const attributes = await this.#ask(path, look);
    return attributes && entryKindOf(attributes) === 'file' ? fileOf(attributes) : undefined;
  }

  absenceTest(): (path: string) => Promise<boolean> {
    return (path) =>
      this.#attributesOf('lstat', path).then(
        () => false,
        (error) => ifRefused(error) ?? codeOf(error) === 'not-found',
      );
  }

  download(path: string, receive: (chunk: Buffer) => void, range?: TransferRange): Promise<void> {
    return this.#withHandle(path, (connection) => readFile(connection, path, receive, range));
  }

  upload(path: string, chunks: Iterable<Uint8Array>, range?: TransferRange): Promise<void> {
    return this.#withHandle(path, (connection) => writeFile(connection, path, chunks, range));
  }

  async setMode(path: string, mode: number): Promise<void> {
    const command = `SETSTAT ${path} (${mode.toString(8)})`;
    await this.#ask(path, (connection) =>
      connection.request('set the mode', command, (sftp, done) => sftp.chmod(path, mode, done)),
    ).catch(ifRefused);
  }

  /** SFTP's own rename does not replace a file. OpenSSH's extension does, in one step. */
  rename(from: string, to: string): Promise<void> {
    return this.#ask(to, (connection) => {
      const method = connection.offers('posix-rename@openssh.com') ? 'ext_openssh_rename' : 'rename';
      return connection.request('rename the file', `RENAME ${from} ${to}`, (sftp, done) =>
        sftp[method](from, to, done),
      );
    });
  }

  async remove(path: string): Promise<void> {
    try {
      await this.#ask(path, (connection) =>
        connection.request('delete the file', `REMOVE ${path}`, (sftp, done) => sftp.unlink(path, done)),
      );
    } catch (error) {
      ifRefused(error);
      if (codeOf(error) !== 'not-found' && !(await this.absenceTest()(path))) throw error;
    }
  }

  async makeFolder(path: string, { parents = false } = {}): Promise<void> {
    try {
      await this.#ask(path, (connection) =>
        connection.request(`make the folder ${path}`, `MKDIR ${path}`, (sftp, done) => sftp.mkdir(path, done)),
      );
    } catch (error) {
      ifRefused(error);
      if (await this.isFolder(path)) return;
      if (await this.stat(path)) throw new Trouble('in-the-way', `${path} on the server is a file, not a folder.`);
      if (!parents || path === '/') throw error;
      await this.makeFolder(posix.dirname(path), { parents });
      await this.makeFolder(path);
    }
  }

  removeFolder(path: string): Promise<boolean> {
    return this.#ask(path, (connection) =>
      connection.request('remove the folder', `RMDIR ${path}`, (sftp, done) => sftp.rmdir(path, done)),
    ).then(
      () => true,
      (error) => ifRefused(error) ?? codeOf(error) === 'not-found',
    );
  }

  preconnect(): void {}

  /** The server may be this computer, or hold further keys. A grant to log in is not one to read or add keys. */
  #permitted(path: string): string {
    if (!this.facts.server.needsGrant || !SSH_FOLDER.test(path)) return path;
    throw new Trouble('not-allowed', `Jobs from the browser may not use ${path}, because a .ssh folder holds keys.`);
  }

  #attributesOf(method: 'stat' | 'lstat', path: string): Promise<Attributes> {
    return this.#ask(path, (connection) => askAttributes(connection, method, path));
  }

  /** Asks again on a new connection if this one breaks. */
  #ask<Result>(path: string, work: (connection: SftpConnection) => Promise<Result>): Promise<Result> {
    return this.retrying(() => this.#once(path, work));
  }

  #withHandle<Result>(path: string, work: (connection: SftpConnection) => Promise<Result>): Promise<Result> {
    return this.#handles(() => this.#once(path, work));
  }

  async #once<Result>(path: string, work: (connection: SftpConnection) => Promise<Result>): Promise<Result> {
    this.#permitted(path);
    return work(await this.session.connection());
  }
}

function askAttributes(connection: SftpConnection, method: 'stat' | 'lstat', path: string): Promise<Attributes> {
  return connection.request('describe the file', `${method.toUpperCase()} ${path}`, (sftp, done) =>
    sftp[method](path, done),
  );
}
