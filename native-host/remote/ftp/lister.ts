import { formatBytes } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { ifRefused } from '../interface/errors.ts';
import type { RemoteListing } from '../interface/file-system.ts';
import { LIST_STATUS } from './control.ts';
import { LISTING_BYTES, parseListing } from './listing.ts';
import type { FtpPool } from './pool.ts';
import { FtpRefusal, type FtpReply, isAccepted, isUnknownCommand } from './reply.ts';
import { completeListing, countWording } from './truncated-listing.ts';

const WHAT = 'list the folder';
/** How some servers answer for a folder that is empty. Any other refusal is a failure. */
const NO_FILES = /^[45]50.*(no (such )?files?|not found|empty)/is;

interface RawListing {
  readonly text: string;
  /** See `countWording`. */
  readonly wording?: string;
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
      return await this.#byTransfer(folder, command);
    } catch (error) {
      if (!(error instanceof FtpRefusal)) throw error;
      const { reply } = error;
      if (command !== 'LIST' && (isUnknownCommand(reply) || /(^|\s|\/)-a\b/.test(reply.message))) {
        this.#command = command === 'MLSD' ? 'LIST -a' : 'LIST';
        return this.#byBestCommand(folder);
      }
      if (!NO_FILES.test(reply.message) || !(await this.#pool.ask(`CWD ${folder}`)).every(isAccepted)) throw error;
      // The server may have taken `-a` for the name of a file.
      return command === 'LIST' ? { text: '' } : this.#byBestCommand(folder, 'LIST');
    }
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
      const reply = await this.#pool.transfer({ what: WHAT, folder, command, timeoutMs, receive }).catch((error) => {
        // 450 asks for another try, which would find the folder just as empty.
        const isEmpty = error instanceof FtpRefusal && NO_FILES.test(error.reply.message);
        throw isEmpty ? new FtpRefusal(WHAT, { message: error.reply.message, code: 550 }) : error;
      });
      if (/failed to open/i.test(reply.message)) throw new FtpRefusal(WHAT, { ...reply, code: 550 });
      return { text, wording: countWording(reply, text) };
    });
  }
}
