import { posix } from 'node:path';
import { formatBytes } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { ifRefused } from '../interface/errors.ts';
import type { RemoteListing } from '../interface/file-system.ts';
import { ABSENT_FILE, isSameReply } from './absence.ts';
import { LIST_STATUS } from './control.ts';
import { LISTING_BYTES, parseListing } from './listing.ts';
import type { FtpPool } from './pool.ts';
import { FolderRefusal, FtpRefusal, type FtpReply, isAccepted, isUnknownCommand } from './reply.ts';
import { completeListing, countWording } from './truncated-listing.ts';

const WHAT = 'list the folder';
/** A guess at the refusals that mean an empty folder, for when `#meansEmpty` has no better evidence. */
const NO_FILES = /^[45]50.*(no (such )?files?|not found|empty)/is;

interface RawListing {
  readonly text: string;
  /** See `countWording`. */
  readonly wording?: string;
  /** The server refused to list the folder because it found nothing. */
  readonly foundNothing?: boolean;
}

/**
 * Lists folders in the best way that the server knows. It enters each first, because vsftpd lists a missing one as
 * empty and reads wildcards in its name.
 */
export class FolderLister {
  readonly #pool: FtpPool;
  #command: string;
  /** How the server words the count of a listing that is whole. */
  #wholeWording?: Promise<string | undefined>;

  /** For each folder that holds one whose listing was refused: its own listing, and its reply for a missing name. */
  readonly #parents = new Map<string, Promise<[RemoteListing | undefined, FtpReply | undefined]>>();

  constructor(pool: FtpPool, hasMlsd: boolean) {
    this.#pool = pool;
    this.#command = hasMlsd ? 'MLSD' : 'LIST -a';
  }

  /** `folder` is in the server's charset. */
  async list(folder: string): Promise<RemoteListing> {
    const { session, pipelined } = this.#pool.profile;
    const status = session?.isVsftpd && pipelined && (await this.#byStatus(folder));
    const { text, wording } = status ? { text: status } : await this.#byBestCommand(folder);
    const listing = this.#parse(text);
    if (!(await this.#isTruncated(folder, listing, wording))) return listing;
    return completeListing(listing, (flags) =>
      this.#byTransfer(folder, `LIST ${flags}`).then((other) => this.#parse(other.text), ifRefused),
    );
  }

  #parse(text: string): RemoteListing {
    return parseListing(text, this.#pool.profile.charset, Date.now());
  }

  /**
   * Pure-FTPd ends both a whole listing and a cut one with their count, in one of many languages. The listing of a
   * single file is certainly whole, so it shows which words mean that.
   */
  async #isTruncated(folder: string, { entries }: RemoteListing, wording: string | undefined): Promise<boolean> {
    if (wording === undefined || wording === '# matches total') return false;

    if (entries.length < 2) return false;
    const file = entries.find(({ kind, name }) => kind === 'file' && /^\w[\w.-]*$/.test(name));
    this.#wholeWording ??= this.#byTransfer(folder, `LIST ${file?.name ?? '-d .'}`).then(
      (single) => single.wording,
      ifRefused,
    );
    const whole = await this.#wholeWording;
    // "1 file" and "9 files" are the same wording.
    return !whole || whole.replace(/s\b/g, '') !== wording.replace(/s\b/g, '');
  }

  /** STAT gives the lines of LIST without a data connection, so any number of folders share one round trip. */
  async #byStatus(folder: string): Promise<string | undefined> {
    const [entered, status] = (await this.#pool.ask(`CWD ${folder}`, LIST_STATUS)) as [FtpReply, FtpReply];
    if (!isAccepted(entered)) throw new FtpRefusal(WHAT, entered);
    const text = status.message.slice(status.message.indexOf('\n') + 1, status.message.lastIndexOf('\n') + 1);
    // The listing of an unreadable folder lacks even `.`. LIST is then used, since it says why.
    return status.code === 213 && /^d.* \.\r?$/m.test(text) ? text : undefined;
  }

  async #byBestCommand(folder: string, command = this.#command): Promise<RawListing> {
    try {
      const listing = await this.#byTransfer(folder, command);
      // The server may have taken `-a` for the name of a file.
      return listing.foundNothing && command !== 'LIST' ? await this.#byTransfer(folder, 'LIST') : listing;
    } catch (error) {
      if (!(error instanceof FtpRefusal && isUnsupported(command, error.reply))) throw error;
      this.#command = command === 'MLSD' ? 'LIST -a' : 'LIST';
      return this.#byBestCommand(folder);
    }
  }

  /**
   * Some servers refuse to list an empty folder, in any language. The refusal means that if the folder can be entered,
   * its parent lists it as readable, and a name that matches nothing in that parent gets the same reply.
   */
  async #meansEmpty(folder: string, reply: FtpReply): Promise<boolean> {
    if (![450, 550].includes(reply.code) || !(await this.#pool.ask(`CWD ${folder}`)).every(isAccepted)) return false;
    if (NO_FILES.test(reply.message)) return true;
    const { dir: parent, base } = posix.parse(folder);
    if (!base) return false;
    const evidence =
      this.#parents.get(parent) ?? Promise.all([this.list(parent).catch(ifRefused), this.#noMatchReply(parent)]);
    this.#parents.set(parent, evidence);
    const [listing, noMatch] = await evidence;
    const name = this.#pool.profile.charset.fromWire(base);
    const entry = listing?.entries.find((each) => each.name === name);
    if (!entry || !noMatch || ((entry.mode ?? 0o444) & 0o444) !== 0o444) return false;
    return [folder, '.'].some((path) => isSameReply(noMatch, ABSENT_FILE, reply, path));
  }

  #noMatchReply(folder: string): Promise<FtpReply | undefined> {
    return this.#pool.transfer({ what: WHAT, folder, command: `LIST ${ABSENT_FILE}` }).then(
      () => undefined,
      (error) => (error instanceof FtpRefusal ? error.reply : undefined),
    );
  }

  #byTransfer(folder: string, command: string): Promise<RawListing> {
    const timeoutMs = this.#pool.profile.server.listTimeoutMs;
    return this.#pool.retrying(async () => {
      let text = '';
      const receive = (chunk: Buffer): void => {
        text += chunk.toString('latin1');
        if (text.length <= LISTING_BYTES) return;
        throw new Trouble('too-large', `The listing is larger than the limit of ${formatBytes(LISTING_BYTES)}.`);
      };
      const reply = await this.#pool
        .transfer({ what: WHAT, folder, command, timeoutMs, receive })
        .catch(async (error) => {
          if (!(error instanceof FtpRefusal)) throw error;
          if (isUnsupported(command, error.reply)) {
            // A 450 counts as temporary, and would be tried again in vain.
            throw error.reply.code === 450 ? new FtpRefusal(WHAT, { message: error.reply.message, code: 550 }) : error;
          }
          if (error instanceof FolderRefusal || !(await this.#meansEmpty(folder, error.reply))) throw error;
        });
      if (!reply) return { text: '', foundNothing: true };
      if (/failed to open/i.test(reply.message)) throw new FtpRefusal(WHAT, { ...reply, code: 550 });
      return { text, wording: countWording(reply, text) };
    });
  }
}

/** Whether the server does not know the command, or names its `-a` in the refusal. */
function isUnsupported(command: string, reply: FtpReply): boolean {
  return command !== 'LIST' && (isUnknownCommand(reply) || /(^|\s|\/)-a\b/.test(reply.message));
}
