import { posix } from 'node:path';
import { formatServerUrl } from '../../../shared/job/server-address.ts';
import type { FtpServer } from '../../../shared/job/sync-job.ts';
import { compactTime, SECOND } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { ifRefused, ResumeRefused, StoredPartly } from '../interface/errors.ts';
import type {
  RemoteConnector,
  RemoteEntry,
  RemoteFile,
  RemoteFileSystem,
  RemoteListing,
  TransferRange,
  WireLog,
} from '../interface/file-system.ts';
import { relativeToHome, resolveFromHome } from '../interface/login-folder.ts';
import { absenceTest } from './absence.ts';
import { loadCharset } from './charset.ts';
import { FolderLister } from './lister.ts';
import { parseFtpTime } from './listing.ts';
import { initialProfile } from './login.ts';
import { withNetrcLogin } from './netrc.ts';
import { FtpPool } from './pool.ts';
import { FtpRefusal, type FtpReply, isAccepted, isUnknownCommand } from './reply.ts';

const CHECKSUM_COMMANDS = ['HASH', 'XSHA256', 'XSHA1', 'XMD5', 'XCRC'];

export const connectFtp: RemoteConnector<FtpServer> = async (server, { connections, signal, wire }) => {
  const charset = await loadCharset(server.charset);
  const log: WireLog = (mark, text) => wire(mark, charset.fromWire(text) ?? text);
  const pool = new FtpPool(initialProfile(await withNetrcLogin(server), charset, log), connections);
  signal.addEventListener('abort', () => pool.close());
  if (signal.aborted) pool.close();
  // An empty batch of commands is done as soon as the first login is.
  await pool.ask();
  return new FtpFileSystem(pool, connections);
};

class FtpFileSystem implements RemoteFileSystem {
  readonly charset: string;
  readonly isEncrypted: boolean;
  readonly canResume: boolean;
  readonly canProveAbsence: boolean;
  readonly keepsModes = false;
  readonly concurrency: number;
  readonly retrying: RemoteFileSystem['retrying'];
  readonly preconnect: RemoteFileSystem['preconnect'];
  readonly close: RemoteFileSystem['close'];
  readonly #pool: FtpPool;
  readonly #home: string;
  readonly #lister: FolderLister;
  /** Uses LIST on a server where `#lister` uses MLSD. */
  readonly #linkLister?: FolderLister;
  #hasSize = true;
  #hasMdtm?: boolean | Promise<boolean>;

  constructor(pool: FtpPool, connections: number) {
    this.#pool = pool;
    this.#home = pool.profile.session?.home ?? '';
    // Enough that every connection has the next file waiting.
    this.concurrency = connections * 5;
    this.charset = pool.profile.charset.name;
    this.isEncrypted = pool.profile.security !== 'none';
    this.canResume = this.#offers('REST');
    this.canProveAbsence = this.#offers('SIZE') || this.#offers('MLST');
    this.retrying = pool.retrying.bind(pool);
    this.preconnect = pool.preconnect.bind(pool);
    this.close = pool.close.bind(pool);
    const hasMlsd = this.#offers('MLST') || this.#offers('MLSD');
    this.#lister = new FolderLister(pool, hasMlsd);
    if (hasMlsd) this.#linkLister = new FolderLister(pool, false);
  }

  get failure(): unknown {
    return this.#pool.failure;
  }

  get batchSize(): number {
    return this.#pool.batchSize;
  }

  resolve(path: string): string {
    return resolveFromHome(this.#home, path);
  }

  addressOf(path: string): string {
    return formatServerUrl(this.#pool.profile.server, relativeToHome(this.#home, path));
  }

  canonicalAddressOf(path: string): string {
    const { host, port, ...rest } = this.#pool.profile.server;
    return formatServerUrl(
      { ...rest, host: host.toLowerCase(), port: port === 21 ? undefined : port, tls: 'auto' },
      path,
    );
  }

  list(folder: string): Promise<RemoteListing> {
    return this.#lister.list(this.#toWire(folder));
  }

  /** MLSD may show a link to a folder as a folder. LIST tells them apart. */
  async disguisedLinksIn(folder: string): Promise<string[]> {
    const listing = await this.#linkLister?.list(this.#toWire(folder)).catch(ifRefused);
    return listing?.entries.filter(({ kind }) => kind === 'link').map(({ name }) => name) ?? [];
  }

  async isFolder(path: string): Promise<boolean> {
    return isAccepted(await this.#ask('CWD', path));
  }

  absenceTest(top: string): (path: string) => Promise<boolean> {
    const verbs = ['SIZE', ...(this.#offers('MLST') ? ['MLST'] : ['MDTM', 'CWD'])];
    const isAbsent = absenceTest(this.#pool, this.#toWire(top), verbs);
    return async (path) => isAbsent(this.#toWire(path));
  }

  async folderIdOf(folder: string): Promise<string | undefined> {
    return this.#offers('MLST') ? /unique=([^;]+)/i.exec((await this.#ask('MLST', folder)).message)?.[1] : undefined;
  }

  /** LIST gives the minute at best, which would hide an edit that keeps the size. */
  async withExactTimes(folder: string, files: readonly RemoteEntry[], checksumBytes: number): Promise<RemoteEntry[]> {
    const coarse = files.filter(({ precisionMs }) => precisionMs > SECOND);
    if (!coarse[0]) return [...files];
    // Old servers answer MDTM without offering it.
    this.#hasMdtm ??=
      this.#offers('MDTM') ||
      this.#ask('MDTM', posix.join(folder, coarse[0].name)).then((reply) => !isUnknownCommand(reply));
    const times = await this.#askEach('MDTM', folder, (await this.#hasMdtm) ? coarse : [], timeIn);
    const undated = coarse.filter(({ name, size }) => !times.has(name) && size <= checksumBytes);
    const command = CHECKSUM_COMMANDS.find((name) => this.#offers(name));
    const checksums = command ? await this.#askEach(command, folder, undated, acceptedText) : undefined;
    return files.map((file) => {
      const time = times.get(file.name);
      return time === undefined
        ? { ...file, checksum: checksums?.get(file.name) }
        : { ...file, time, precisionMs: SECOND };
    });
  }

  async stat(
    path: string,
    { expected, setTime }: { expected?: boolean; setTime?: number } = {},
  ): Promise<RemoteFile | undefined> {
    // vsftpd has no MFMT, but sets a time that is given with MDTM.
    const setting =
      setTime === undefined
        ? []
        : [`${this.#offers('MFMT') ? 'MFMT' : 'MDTM'} ${compactTime(setTime).replace('-', '')}`];
    const commands = [...setting, 'SIZE', 'MDTM'].map((command) => `${command} ${this.#toWire(path)}`);
    const [reply, dated] = (await this.#pool.ask(...commands)).slice(-2) as [FtpReply, FtpReply];
    const time = timeIn(dated);
    let size = reply.code === 213 ? Number.parseInt(reply.message.slice(4), 10) : undefined;
    if (size === undefined && (expected || isUnknownCommand(reply) || !this.#hasSize)) {
      const listing = await this.list(posix.dirname(path)).catch(ifRefused);
      size = listing?.entries.find(({ name, kind }) => kind === 'file' && name === posix.basename(path))?.size;
      if (size !== undefined) this.#hasSize = false;
    }
    return size === undefined ? undefined : { size, time, precisionMs: SECOND };
  }

  download(path: string, receive: (chunk: Buffer) => void, range?: TransferRange): Promise<FtpReply> {
    return this.#pool.transfer({ ...range, what: 'send the file', command: `RETR ${this.#toWire(path)}`, receive });
  }

  /** It resumes with REST and never with APPE, because the server may still be storing the bytes of the broken try. */
  upload(path: string, send: Iterable<Uint8Array>, range?: TransferRange): Promise<FtpReply> {
    const command = `STOR ${this.#toWire(path)}`;
    return this.#pool.transfer({ ...range, what: 'store the file', command, send }).catch((error) => {
      // 426 means that the transfer began and then broke off.
      const isRefused = error instanceof FtpRefusal && error.code !== 'disk-full' && error.reply.code !== 426;
      if (range?.offset && isRefused) throw new ResumeRefused(error.message);
      throw error instanceof FtpRefusal && error.code === 'interrupted' && [426, 451].includes(error.reply.code)
        ? new StoredPartly(error.message)
        : error;
    });
  }

  async setMode(path: string, mode: number): Promise<void> {
    await this.#ask(`SITE CHMOD ${mode.toString(8).padStart(3, '0')}`, path);
  }

  async rename(from: string, to: string): Promise<void> {
    const replies = await this.#pool.ask(`RNFR ${this.#toWire(from)}`, `RNTO ${this.#toWire(to)}`);
    const refused = replies.find((reply) => !isAccepted(reply));
    if (refused) throw new FtpRefusal('rename the file', refused);
  }

  async remove(path: string): Promise<void> {
    const reply = await this.#ask('DELE', path);
    if (!isAccepted(reply) && (await this.stat(path))) throw new FtpRefusal('delete the file', reply);
  }

  async makeFolder(path: string, { parents = false } = {}): Promise<void> {
    const reply = await this.#ask('MKD', path);
    if (isAccepted(reply) || (await this.isFolder(path))) return;
    if (await this.stat(path)) throw new Trouble('in-the-way', `${path} on the server is a file, not a folder.`);
    if (!parents || path === '/') throw new FtpRefusal(`make the folder ${path}`, reply);
    await this.makeFolder(posix.dirname(path), { parents });
    await this.makeFolder(path);
  }

  async removeFolder(path: string): Promise<boolean> {
    // Some servers do not remove the folder that a connection is in.
    const [, reply] = await this.#pool.ask(`CWD ${this.#toWire(posix.dirname(path))}`, `RMD ${this.#toWire(path)}`);
    return reply !== undefined && isAccepted(reply);
  }

  #offers(feature: string): boolean {
    return this.#pool.profile.session?.features.has(feature) ?? false;
  }

  async #ask(command: string, path: string): Promise<FtpReply> {
    const [reply] = await this.#pool.ask(`${command} ${this.#toWire(path)}`);
    return reply as FtpReply;
  }

  async #askEach<Fact>(
    command: string,
    folder: string,
    files: readonly RemoteEntry[],
    read: (reply: FtpReply) => Fact | undefined,
  ): Promise<Map<string, Fact>> {
    const start = `${command} ${this.#toWire(posix.join(folder, '/'))}`;
    const size = this.#pool.batchSize;
    const facts = new Map<string, Fact>();
    const batches = Array.from({ length: Math.ceil(files.length / size) }, async (_, index) => {
      const batch = files.slice(index * size, (index + 1) * size);
      const replies = await this.#pool.ask(...batch.map(({ name }) => start + this.#toWire(name)));
      for (const [at, { name }] of batch.entries()) {
        const fact = read(replies[at] as FtpReply);
        if (fact !== undefined) facts.set(name, fact);
      }
    });
    await Promise.all(batches);
    return facts;
  }

  #toWire(path: string): string {
    return this.#pool.profile.charset.toWire(path);
  }
}

function timeIn({ code, message }: FtpReply): number | undefined {
  return code === 213 ? parseFtpTime(message.slice(4)) : undefined;
}

function acceptedText(reply: FtpReply): string | undefined {
  return isAccepted(reply) ? reply.message : undefined;
}
