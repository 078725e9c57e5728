import type { SyncServer } from '../../../shared/job/sync-job.ts';

/** Hears the conversation: C for connecting, S for what is sent and R for what is received. */
export type WireLog = (mark: 'C' | 'S' | 'R', text: string) => void;

/** How a login talks to the user. A function is absent where nobody is there for it. */
export interface LoginDialog {
  confirm?(question: string): Promise<boolean>;
  /** Asks for a secret. */
  ask?(prompt: string): Promise<string>;
  warn?(text: string): void;
}

export interface RemoteFile {
  readonly size: number;
  /** The modification time, which may be in the server's own time zone. */
  readonly time?: number;
  /** How finely `time` is known. */
  readonly precisionMs: number;
  readonly mode?: number;
  /** Any text that changes when the content does. */
  readonly checksum?: string;
}

export interface RemoteEntry extends RemoteFile {
  readonly name: string;
  /** `reserved` is a file of the server's own, which nobody may read, replace or delete. */
  readonly kind: 'file' | 'folder' | 'link' | 'reserved' | 'other';
  /** Equal for two paths that lead to the same folder. */
  readonly folderId?: string;
}

export interface RemoteListing {
  readonly entries: RemoteEntry[];
  /** Lines that were not understood, or whose name would lead out of the folder. */
  readonly unparsed: string[];
  /** Names that are not valid in the charset, with their bad bytes replaced. */
  readonly undecodable: string[];
  /** The folder holds more than the server would list. */
  readonly isTruncated?: boolean;
}

/** Where in the file a transfer starts, and how many bytes it is expected to move. */
export interface TransferRange {
  readonly offset?: number;
  readonly bytes?: number;
  /** The mode of an upload's new file, less the server's umask. It counts only with `keepsModes`. */
  readonly mode?: number;
}

/** The files on a server, by their full paths. Any number of calls may be under way at once. */
export interface RemoteFileSystem {
  /** The charset of file names. */
  readonly charset: string;
  readonly isEncrypted: boolean;
  readonly canResume: boolean;
  /** False when the server has no way to ask about one file, so that `absenceTest` proves nothing. */
  readonly canProveAbsence: boolean;
  /** Whether a new file takes the mode of its source. */
  readonly keepsModes: boolean;
  /** How many files are worth working on at once. */
  readonly concurrency: number;
  /** How many `stat` calls are worth having under way on each connection. */
  readonly batchSize: number;
  /** Set once it is closed, or the server is gone for good. Every call then fails. */
  readonly failure: unknown;

  /** The full path of one that a user wrote, which may count from the login folder. */
  resolve(path: string): string;
  /** The address as a user would write it, without the password. */
  addressOf(path: string): string;
  /** The same for every way to write an address. It names the stored sync state, so it must never change. */
  canonicalAddressOf(path: string): string;

  list(folder: string): Promise<RemoteListing>;
  /** Gives listed files a time to the second or, failing that, a checksum if they are within `checksumBytes`. */
  withExactTimes(folder: string, files: readonly RemoteEntry[], checksumBytes: number): Promise<RemoteEntry[]>;
  /** The names of the links that `list` may have shown as folders. */
  disguisedLinksIn(folder: string): Promise<string[]>;
  folderIdOf(folder: string): Promise<string | undefined>;
  isFolder(path: string): Promise<boolean>;
  /** Undefined when there is no such file. It tries harder for one that is `expected`, and applies `setTime` first. */
  stat(path: string, options?: { expected?: boolean; setTime?: number }): Promise<RemoteFile | undefined>;
  /** Gives a test of whether a path below `top` is really missing, and not merely hidden. */
  absenceTest(top: string): (path: string) => Promise<boolean>;

  /** Tries once, like `upload`: wrap both in `retrying`. A chunk's buffer is reused after `receive` returns. */
  download(path: string, receive: (chunk: Buffer) => void, range?: TransferRange): Promise<unknown>;
  /** Throws ResumeRefused when the server will not start at `range.offset`. */
  upload(path: string, chunks: Iterable<Uint8Array>, range?: TransferRange): Promise<unknown>;
  /** Repeats `work` after a transient failure: a few times, or for as long as `progress` grows. */
  retrying<Result>(work: () => Promise<Result>, progress?: () => number): Promise<Result>;

  /** Does nothing where the server does not allow it. */
  setMode(path: string, mode: number): Promise<void>;
  rename(from: string, to: string): Promise<void>;
  /** A file that is gone already counts as removed. */
  remove(path: string): Promise<void>;
  /** A folder that exists already is no error. */
  makeFolder(path: string, options?: { parents?: boolean }): Promise<void>;
  /** Removes a folder only if it is empty, and tells whether it did. */
  removeFolder(path: string): Promise<boolean>;

  /** Opens up to `count` connections before they are needed. */
  preconnect(count: number): void;
  close(reason?: unknown): void;
}

export interface ConnectOptions {
  readonly connections: number;
  /** The file system closes itself when this aborts. */
  readonly signal: AbortSignal;
  readonly wire: WireLog;
  readonly dialog: LoginDialog;
}

/** Logs in. */
export type RemoteConnector<Server extends SyncServer> = (
  server: Server,
  options: ConnectOptions,
) => Promise<RemoteFileSystem>;
