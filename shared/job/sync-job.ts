import * as v from 'valibot';
import { LIMITS } from '../limits.ts';
import type { JobSummary, Problem } from './progress.ts';
import type { TextDifference } from './text-difference.ts';

const line = v.pipe(v.string(), v.regex(/^[^\r\n\0]*$/, 'It may not hold a line break'));
const filledLine = v.pipe(line, v.nonEmpty('It may not be empty'));
const fileName = v.pipe(filledLine, v.regex(/^(?!\.\.?$)[^/\\]+$/, 'Give a name without a path'));
const between = (least: number, most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(least, `The least is ${least}`), v.maxValue(most, `The most is ${most}`));
const milliseconds = between(0, 2 ** 31 - 1);
const globs = v.optional(v.array(filledLine), []);

const serverEntries = {
  host: filledLine,
  port: v.optional(between(1, 65535)),
  user: v.optional(line),
  password: v.optional(line),
  /** How often to try to connect and log in. */
  attempts: v.optional(between(1, 10_000), 3),
  retryDelayMs: v.optional(milliseconds, 1000),
  /** How long the server may stay silent: over a listing, and over anything else. */
  listTimeoutMs: v.optional(milliseconds, LIMITS.silenceMs),
  timeoutMs: v.optional(milliseconds, LIMITS.silenceMs),
};

/** Without a user or a password, .netrc is asked. Failing that, the login is anonymous. */
const ftpServerSchema = v.object({
  protocol: v.optional(v.literal('ftp')),
  ...serverEntries,
  /**
   * `auto` uses TLS when it is offered, and otherwise sends a password only to loopback. `required` is `ftps://`,
   * implicit or explicit. With `off`, the user accepts that the password is sent in clear.
   */
  tls: v.optional(v.picklist(['auto', 'required', 'off']), 'auto'),
  /** The SHA-256 fingerprint of the one certificate to trust. */
  pin: v.optional(
    v.pipe(v.string(), v.regex(/^(?:[\da-f]{2}:?){32}$/i, 'Give the 64 digits of a SHA-256 fingerprint')),
  ),
  /** The charset of the file names on the server. */
  charset: v.optional(filledLine, 'utf-8'),
});

/** `host` may be an alias of ~/.ssh/config, which also fills in the port, the user and the keys. */
const sftpServerSchema = v.object({
  protocol: v.literal('sftp'),
  ...serverEntries,
  /** The fingerprint of the one host key to trust. */
  pin: v.optional(
    v.pipe(
      v.string(),
      v.regex(/^(?:SHA256:)?[a-z\d+/]{43}=?$/i, 'Give the fingerprint as ssh shows it: SHA256: and 43 characters'),
    ),
  ),
  /** The file of the one private key to log in with. */
  identity: v.optional(filledLine),
  /** For a job from the browser: keys and the agent are used only as `sitewake allow` has granted, whatever `identity` says. */
  needsGrant: v.optional(v.boolean()),
});

export const syncServerSchema = v.variant('protocol', [ftpServerSchema, sftpServerSchema]);

export const syncJobSchema = v.object({
  kind: v.literal('sync'),
  server: syncServerSchema,
  /** A folder, or a single file to upload. */
  local: filledLine,
  /** A folder, or a single file to download. Without a slash at its start, it counts from the login folder. */
  remote: v.optional(line, ''),
  /** `both` carries deletes too, of files that an earlier run saw on both sides. */
  direction: v.picklist(['upload', 'download', 'both']),
  /** A file that matches one side's pattern follows that side, and one that matches neither is left out. */
  leading: v.optional(v.object({ local: v.optional(filledLine), remote: v.optional(filledLine) })),
  /** One way: removes from the target what the source no longer has. */
  delete: v.optional(v.boolean(), false),
  /** One way: when a file that the target has already is replaced. */
  overwrite: v.optional(v.picklist(['never', 'changed', 'always']), 'changed'),
  /** One way: the name at the target, which may hold DOS wildcards. If a folder has that name, files go into it. */
  rename: v.optional(fileName),
  recursive: v.optional(v.boolean(), true),
  /** How `include`, `exclude`, `allow` and `leading` are read: see globMatcher and dosMatcher. */
  patterns: v.optional(v.picklist(['glob', 'dos']), 'glob'),
  /** When there are any, only these files. */
  include: globs,
  /** Globs follow the rules of `.gitignore`, and come after those of `.sitewakeignore` and `ignoreRules`. */
  exclude: globs,
  /** Lines as in `.gitignore`. */
  ignoreRules: globs,
  /** Keeps the state in this file instead of the data folder, so that it can travel with a CI cache. */
  stateFile: v.optional(filledLine),
  /** Uploaded although they look like secrets, or are links that leave the folder. */
  allow: globs,
  maxBytes: v.optional(between(0, Number.MAX_SAFE_INTEGER)),
  /** A file that marks one side's folder as busy: the job does nothing while another's is there. */
  semaphore: v.optional(v.object({ name: fileName, side: v.picklist(['local', 'remote']) })),
  /** Deletes what would otherwise need confirming. */
  force: v.optional(v.boolean(), false),
  /** False replaces and deletes files without keeping a copy. */
  trash: v.optional(v.boolean(), true),
  dryRun: v.optional(v.boolean(), false),
  /** Narrows a dry run to the file at this path, whose step then says what would change in it. */
  differenceOf: v.optional(v.string()),
  connections: v.optional(between(1, 32), 8),
});

export type FtpServer = v.InferOutput<typeof ftpServerSchema>;
export type SftpServer = v.InferOutput<typeof sftpServerSchema>;
export type SyncServer = FtpServer | SftpServer;
export type SyncJob = v.InferOutput<typeof syncJobSchema>;
/** A job that may leave out what has a default. */
export type SyncJobInput = v.InferInput<typeof syncJobSchema>;

export type SyncAction = 'upload' | 'download' | 'conflict' | 'delete-local' | 'delete-remote';

export interface SyncStep {
  readonly action: SyncAction;
  /** From the top of the synced folders. A folder's ends in a slash. */
  readonly path: string;
  readonly bytes: number;
  /** Set for a copy whose target has a file of that name. */
  readonly replaces?: true;
  readonly difference?: TextDifference;
}

/**
 * `code` is that of the Trouble behind it. A job that cannot start throws one instead: `no-connection`, `bad-user`,
 * `bad-password`, `no-tls`, `clear-password`, `untrusted-certificate`, `no-data-channel`, `not-found` or `locked`,
 * and over SFTP also `no-password`, `bad-key`, `unknown-host-key`, `host-key-changed`, `ssh-setting` or `no-sftp`.
 */
export interface SyncProblem extends Problem {
  readonly code: string;
}

export interface SyncSummary extends JobSummary {
  /** Among the codes: `no-data-channel`, `no-connection`, `not-found`, `local-file`, `refused`, `deletes-refused`. */
  readonly failed: readonly SyncProblem[];
  /** Among the codes: `secret`, `link`, `too-large`, `exists`, `stranger`, `semaphore`. */
  readonly skipped: readonly SyncProblem[];
  /** Files that changed on both sides, each with the name under which the server's version was kept. */
  readonly conflicts: readonly { readonly path: string; readonly copy: string }[];
  /** How many files went to the trash. */
  readonly trashed: number;
  /** Only from a dry run, whose counts say what would happen. */
  readonly plan?: readonly SyncStep[];
}

/** What testing a connection found. */
export interface ConnectionReport {
  readonly encrypted: boolean;
  /** The remote folder's full path. */
  readonly folder: string;
  /** How many files and folders it holds. Absent when it does not exist yet. */
  readonly entries?: number;
  /** What a run would warn of, such as ssh settings that have no effect. */
  readonly warnings: readonly string[];
}
