import { posix } from 'node:path';
import { formatFtpUrl } from '../../../shared/job/ftp-address.ts';
import type { FtpServer } from '../../../shared/job/sync-job.ts';
import { SECOND } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { absenceTest } from './absence.ts';
import { loadCharset } from './charset.ts';
import type { WireLog } from './control.ts';
import { FolderLister } from './lister.ts';
import { formatFtpTime, parseFtpTime, type RemoteEntry, type RemoteFile, type RemoteListing } from './listing.ts';
import { initialProfile } from './login.ts';
import { withNetrcLogin } from './netrc.ts';
import { FtpPool } from './pool.ts';
import { FtpRefusal, type FtpReply, ifRefused, isAccepted, isUnknownCommand } from './reply.ts';
import type { DataTransfer } from './transfer.ts';

interface RemoteOptions {
  readonly connections?: number;
  readonly signal?: AbortSignal;
  readonly wire?: WireLog;
}

const CHECKSUMS = ['HASH', 'XSHA256', 'XSHA1', 'XMD5', 'XCRC'];

type Named = Pick<RemoteEntry, 'name'>;
type Extent = Pick<DataTransfer, 'offset' | 'bytes'>;

interface StatOptions {
  readonly expected?: boolean;
  readonly setTime?: number;
}

/** Logs in, runs `work` and hangs up. */
export async function withRemote<Result>(
  server: FtpServer,
  { connections = 1, signal, wire = () => {} }: RemoteOptions,
  work: (remote: RemoteFileSystem) => Promise<Result>,
): Promise<Result> {
  const charset = await loadCharset(server.charset);
  const log: WireLog = (mark, text) => wire(mark, charset.fromWire(text) ?? text);
  const pool = new FtpPool(initialProfile(await withNetrcLogin(server), charset, log), connections);
  const close = (): void => pool.close();
  signal?.addEventListener('abort', close);
  try {
    if (signal?.aborted) close();
    await pool.ask();
    return await work(new RemoteFileSystem(pool));
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}

/** The files on a server, by their full paths. Any number of calls may be under way at once. */
export class RemoteFileSystem {
  readonly pool: FtpPool;
  readonly hasMlsd: boolean;
  readonly #lister: FolderLister;
  readonly #plainLister: FolderLister;
  #knowsSize = true;
  #knowsTimes?: boolean | Promise<boolean>;

  constructor(pool: FtpPool) {
    this.pool = pool;
    this.hasMlsd = this.offers('MLST') || this.offers('MLSD');
    this.#lister = new FolderLister(pool, this.hasMlsd);
    this.#plainLister = new FolderLister(pool, false);
  }

  offers(feature: string): boolean {
    return this.pool.profile.session?.features.has(feature) ?? false;
  }

  /**
   * The full path of one that may count from the login folder. One that repeats a login folder such as `/home/me` was
   * meant as a full path. A single name, such as `www`, may well be a folder in `/www`.
   */
  resolve(path: string): string {
    const home = posix.resolve('/', this.pool.profile.session?.home ?? '');
    const repeatsHome = home.lastIndexOf('/') > 0 && `/${path}/`.startsWith(`${home}/`);
    return posix.resolve(repeatsHome ? '/' : home, path);
  }

  /** Without the password, and with the path as a user would write it. */
  addressOf(path: string): string {
    const short = posix.relative(this.resolve(''), path);
    return formatFtpUrl(
      this.pool.profile.server,
      !short.startsWith('..') && this.resolve(short) === path ? short : path,
    );
  }

  /** `plainly` is by LIST even where there is MLSD. */
  list(folder: string, { plainly = false } = {}): Promise<RemoteListing> {
    return (plainly ? this.#plainLister : this.#lister).list(this.#wire(folder));
  }

  async isFolder(path: string): Promise<boolean> {
    return isAccepted(await this.#ask('CWD', path));
  }

  /** Gives a test of whether a path below `top` is really missing, and not merely hidden. */
  absenceTest(top: string): (path: string) => Promise<boolean> {
    const verbs = ['SIZE', ...(this.offers('MLST') ? ['MLST'] : ['MDTM', 'CWD'])];
    const isAbsent = absenceTest(this.pool, this.#wire(top), verbs);
    return async (path) => isAbsent(this.#wire(path));
  }

  /** What MLSD calls the folder's `unique`. */
  async uniqueOf(folder: string): Promise<string | undefined> {
    return this.offers('MLST') ? /unique=([^;]+)/i.exec((await this.#ask('MLST', folder)).message)?.[1] : undefined;
  }

  /** The exact times of files in one folder, where the server tells them. Old servers do so without offering it. */
  async timesOf(folder: string, files: readonly Named[]): Promise<Map<string, number>> {
    if (!files[0]) return new Map();
    this.#knowsTimes ??=
      this.offers('MDTM') ||
      this.#ask('MDTM', posix.join(folder, files[0].name)).then((reply) => !isUnknownCommand(reply));
    return this.#askEach('MDTM', folder, (await this.#knowsTimes) ? files : [], timeIn);
  }

  /** The server's whole reply for each file, which is only good for comparing with a later one. */
  async checksumsOf(folder: string, files: readonly Named[]): Promise<Map<string, string>> {
    const command = CHECKSUMS.find((name) => this.offers(name));
    if (!command) return new Map();
    return this.#askEach(command, folder, files, (reply) => (isAccepted(reply) ? reply.message : undefined));
  }

  /**
   * Undefined when there is no such file. For one that is `expected`, a refusal is checked against the listing.
   * `setTime` is applied first, where the server allows: vsftpd has no MFMT, but takes a time with MDTM.
   */
  async stat(path: string, { expected, setTime }: StatOptions = {}): Promise<RemoteFile | undefined> {
    const setting = setTime === undefined ? [] : [`${this.offers('MFMT') ? 'MFMT' : 'MDTM'} ${formatFtpTime(setTime)}`];
    const commands = [...setting, 'SIZE', 'MDTM'].map((command) => `${command} ${this.#wire(path)}`);
    const [reply, dated] = (await this.pool.ask(...commands)).slice(-2) as [FtpReply, FtpReply];
    const time = timeIn(dated);
    let size = reply.code === 213 ? Number.parseInt(reply.message.slice(4), 10) : undefined;
    if (size === undefined && (expected || isUnknownCommand(reply) || !this.#knowsSize)) {
      const listing = await this.list(posix.dirname(path)).catch(ifRefused);
      size = listing?.entries.find(({ name, kind }) => kind === 'file' && name === posix.basename(path))?.size;
      if (size !== undefined) this.#knowsSize = false;
    }
    return size === undefined ? undefined : { size, time, precisionMs: SECOND };
  }

  /** One try: the caller knows how to carry on after a break. `bytes` is how many are expected. */
  download(path: string, receive: (chunk: Buffer) => void, { offset, bytes }: Extent = {}): Promise<FtpReply> {
    const { timeoutMs } = this.pool.profile.server;
    return this.pool.transfer({
      what: 'send the file',
      command: `RETR ${this.#wire(path)}`,
      offset,
      bytes,
      timeoutMs,
      receive,
    });
  }

  /** One try, likewise. Never by APPE: the server may still be storing the last bytes of the try that broke. */
  upload(path: string, send: Iterable<Uint8Array>, { offset, bytes }: Extent = {}): Promise<FtpReply> {
    const { timeoutMs } = this.pool.profile.server;
    return this.pool.transfer({
      what: 'store the file',
      command: `STOR ${this.#wire(path)}`,
      offset,
      bytes,
      timeoutMs,
      send,
    });
  }

  /** Where the server allows. */
  async setMode(path: string, mode: number): Promise<void> {
    await this.#ask(`SITE CHMOD ${mode.toString(8).padStart(3, '0')}`, path);
  }

  async rename(from: string, to: string): Promise<void> {
    const replies = await this.pool.ask(`RNFR ${this.#wire(from)}`, `RNTO ${this.#wire(to)}`);
    const refused = replies.find((reply) => !isAccepted(reply));
    if (refused) throw new FtpRefusal('rename the file', refused);
  }

  /** A file that is gone already counts as removed. */
  async remove(path: string): Promise<void> {
    const reply = await this.#ask('DELE', path);
    if (!isAccepted(reply) && (await this.stat(path))) throw new FtpRefusal('delete the file', reply);
  }

  /** With those above it, when `parents` is set. One that is there already is fine. */
  async makeFolder(path: string, { parents = false } = {}): Promise<void> {
    const reply = await this.#ask('MKD', path);
    if (isAccepted(reply) || (await this.isFolder(path))) return;
    if (await this.stat(path)) throw new Trouble('in-the-way', `${path} on the server is a file, not a folder.`);
    if (!parents || path === '/') throw new FtpRefusal(`make the folder ${path}`, reply);
    await this.makeFolder(posix.dirname(path), { parents });
    await this.makeFolder(path);
  }

  /** Only an empty one goes. */
  async removeFolder(path: string): Promise<boolean> {
    // Some servers keep the folder that a connection is in.
    const [, reply] = await this.pool.ask(`CWD ${this.#wire(posix.dirname(path))}`, `RMD ${this.#wire(path)}`);
    return reply !== undefined && isAccepted(reply);
  }

  async #ask(command: string, path: string): Promise<FtpReply> {
    const [reply] = await this.pool.ask(`${command} ${this.#wire(path)}`);
    return reply as FtpReply;
  }

  async #askEach<Fact>(
    command: string,
    folder: string,
    files: readonly Named[],
    read: (reply: FtpReply) => Fact | undefined,
  ): Promise<Map<string, Fact>> {
    const start = `${command} ${this.#wire(posix.join(folder, '/'))}`;
    const size = this.pool.batch;
    const facts = new Map<string, Fact>();
    const batches = Array.from({ length: Math.ceil(files.length / size) }, async (_, index) => {
      const batch = files.slice(index * size, (index + 1) * size);
      const replies = await this.pool.ask(...batch.map(({ name }) => start + this.#wire(name)));
      for (const [at, { name }] of batch.entries()) {
        const fact = read(replies[at] as FtpReply);
        if (fact !== undefined) facts.set(name, fact);
      }
    });
    await Promise.all(batches);
    return facts;
  }

  #wire(path: string): string {
    return this.pool.profile.charset.toWire(path);
  }
}

function timeIn({ code, message }: FtpReply): number | undefined {
  return code === 213 ? parseFtpTime(message.slice(4)) : undefined;
}
