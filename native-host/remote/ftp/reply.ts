import type { FTPResponse } from 'basic-ftp';
import { Trouble } from '../../../shared/trouble.ts';

export type FtpReply = FTPResponse;

export function isAccepted(reply: FtpReply): boolean {
  return reply.code < 400;
}

/** The server does not know the command, as opposed to refusing it this once. */
export function isUnknownCommand(reply: FtpReply): boolean {
  return reply.code >= 500 && reply.code <= 504;
}

/** The reply on one line, to quote in a message. */
export function quoteReply(reply: FtpReply): string {
  return `"${Buffer.from(reply.message, 'latin1').toString().replace(/\s+/g, ' ').trim().replace(/\.$/, '').slice(0, 200)}"`;
}

/** A command that the server turned down. `what` completes "The server refused to …". */
export class FtpRefusal extends Trouble {
  readonly reply: FtpReply;

  constructor(what: string, reply: FtpReply) {
    const said = quoteReply(reply);
    if ([452, 552].includes(reply.code) || /no space|disk full|quota exceeded|failure writing to local/i.test(said)) {
      super('disk-full', `The server's disk or quota seems to be full: ${said}. Free some space and run it again.`);
    } else if (reply.code === 425 || reply.code === 503) {
      super('no-data-channel', `The server could not open a data connection: ${said}.`);
    } else if (reply.code < 500) {
      super('interrupted', `The server broke off: ${said}.`);
    } else {
      super(/no such file|not found/i.test(said) ? 'not-found' : 'refused', `The server refused to ${what}: ${said}.`);
    }
    this.reply = reply;
  }
}

/** The server would not enter the folder that a command was meant for. */
export class FolderRefusal extends FtpRefusal {}
