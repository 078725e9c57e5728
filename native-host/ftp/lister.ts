import { formatBytes } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import { LIST_STATUS } from './control.ts';
import { LISTING_BYTES, type Listing, parseListing } from './listing.ts';
import type { Pool } from './pool.ts';
import { isAccepted, isUnknown, Refusal, type Reply } from './reply.ts';

const WHAT = 'list the folder';

/**
 * Lists folders in the best way that the server knows. It enters each first, because vsftpd lists a missing one as
 * empty and reads wildcards in its name.
 */
export class Lister {
  readonly #pool: Pool;
  #command: string;

  constructor(pool: Pool, hasMlsd: boolean) {
    this.#pool = pool;
    this.#command = hasMlsd ? 'MLSD' : 'LIST -a';
  }

  /** `folder` is spelled for the wire. */
  async list(folder: string): Promise<Listing> {
    const { charset, session, pipelined } = this.#pool.site;
    const text = (session?.isVsftpd && pipelined && (await this.#byStatus(folder))) || (await this.#byTransfer(folder));
    return parseListing(text, charset, Date.now());
  }

  /** The lines of LIST without a data connection, so any number of folders share one round trip. */
  async #byStatus(folder: string): Promise<string | undefined> {
    const [entered, status] = (await this.#pool.ask(`CWD ${folder}`, LIST_STATUS)) as [Reply, Reply];
    if (!isAccepted(entered)) throw new Refusal(WHAT, entered);
    const text = status.message.slice(status.message.indexOf('\n') + 1, status.message.lastIndexOf('\n') + 1);
    // A folder that cannot be read lacks even its own entry. LIST then says why.
    return status.code === 213 && /^d.* \.\r?$/m.test(text) ? text : undefined;
  }

  async #byTransfer(folder: string): Promise<string> {
    const command = this.#command;
    const timeoutMs = this.#pool.site.server.listTimeoutMs;
    try {
      return await this.#pool.retrying(async () => {
        let text = '';
        const receive = (chunk: Buffer): void => {
          text += chunk.toString('latin1');
          if (text.length <= LISTING_BYTES) return;
          throw new Trouble('too-large', `The listing is larger than the limit of ${formatBytes(LISTING_BYTES)}.`);
        };
        const reply = await this.#pool.transfer({ what: WHAT, folder, command, timeoutMs, receive });
        if (/failed to open/i.test(reply.message)) throw new Refusal(WHAT, { ...reply, code: 550 });
        return text;
      });
    } catch (error) {
      if (!(error instanceof Refusal) || command === 'LIST') throw error;
      if (!isUnknown(error.reply) && !/(^|\s|\/)-a\b/.test(error.reply.message)) throw error;
      this.#command = command === 'MLSD' ? 'LIST -a' : 'LIST';
      return this.#byTransfer(folder);
    }
  }
}
