import { codeOf, Trouble } from '../../../shared/trouble.ts';
import type { TransferRange } from '../interface/file-system.ts';
import type { ControlConnection } from './control.ts';
import { DataChannel } from './data-channel.ts';
import type { ServerProfile } from './login.ts';
import { FolderRefusal, FtpRefusal, type FtpReply, isAccepted, quoteReply } from './reply.ts';

/** A command that needs a data connection. */
export interface DataTransfer extends TransferRange {
  /** Completes "The server refused to …". */
  readonly what: string;
  /** The folder to enter first. */
  readonly folder?: string;

  readonly command: string;

  readonly timeoutMs?: number;
  readonly send?: Iterable<Uint8Array>;
  readonly receive?: (chunk: Buffer) => void;
}

/** How long the reply that explains a broken data connection may take. */
const FINAL_REPLY_MS = 1000;

/** Commands do not queue behind a larger transfer, since another connection may be free sooner. */
const SMALL_TRANSFER_BYTES = 256 * 1024;

/**
 * `onFree` is called when the control connection can take more commands, which may be well before the last bytes have
 * arrived. `channels` holds the data connection meanwhile.
 */
export async function runTransfer(
  control: ControlConnection,
  profile: ServerProfile,
  transfer: DataTransfer,
  channels: Set<DataChannel>,
  onFree: () => void,
): Promise<FtpReply> {
  const { folder, offset, bytes = Infinity, timeoutMs = profile.server.timeoutMs, send, receive } = transfer;
  let started = (): void => {};
  const starting = new Promise<void>((resolve) => {
    started = resolve;
  });
  const request = (): [Promise<FtpReply> | undefined, Promise<FtpReply>] => [
    offset ? control.ask(`REST ${offset}`) : undefined,
    control.ask(transfer.command, timeoutMs, started),
  ];
  const { pipelined } = control;
  const entered = folder === undefined ? undefined : control.ask(`CWD ${folder}`);
  const passive = control.ask(profile.passive);
  const early = pipelined ? request() : undefined;

  const port = portIn(await passive);
  if (!port) {
    control.close();
    if (!profile.hasTransferred) profile.passive = 'PASV';
    throw new Trouble('no-data-channel', `The server refused passive mode: ${quoteReply(await passive)}.`);
  }
  const channel = new DataChannel(control, profile.server.host, port, timeoutMs);
  const forget = (): boolean => channels.delete(channel);
  channels.add(channel);
  channel.done.then(forget, forget);
  let final: Promise<FtpReply> | undefined;
  try {
    if (!early) await Promise.race([channel.connected, channel.done]);
    const [restarted, answer] = early ?? request();
    final = answer;
    const rejection = [await entered, await restarted].find((reply) => reply && !isAccepted(reply));
    control.suspendTimeout(channel.done);
    if (pipelined && profile.session?.isVsftpd && bytes <= SMALL_TRANSFER_BYTES) void starting.then(onFree);
    // After a refused CWD or REST the server still transfers, but in the wrong folder or from the wrong offset.
    const flowing = send
      ? (pipelined ? Promise.resolve() : starting).then(() => channel.send(rejection ? [] : send))
      : channel.receive(receive && !rejection ? receive : () => {});
    flowing.catch((error) => channel.abort(error));

    const reply = await Promise.race([answer, channel.done.then(() => answer)]);
    if (rejection || !isAccepted(reply)) {
      control.expectsStrayReply = true;
      if (rejection && rejection === (await entered)) throw new FolderRefusal(transfer.what, rejection);
      throw new FtpRefusal(transfer.what, rejection ?? reply);
    }
    profile.hasTransferred = true;
    onFree();
    // Not awaited, because a failure of the data connection from here on must not close the control connection.
    return channel.done.then(() => reply);
  } catch (error) {
    channel.abort(error);
    if (error instanceof FtpRefusal) throw error;
    const finalReply = codeOf(error) === 'interrupted' || codeOf(error) === 'no-data-channel' ? final : undefined;
    const late = setTimeout(() => control.close(), FINAL_REPLY_MS);
    const reply = await finalReply?.catch(() => undefined);
    clearTimeout(late);
    if (!reply) control.close();
    control.expectsStrayReply = true;
    throw reply && !isAccepted(reply) ? new FtpRefusal(transfer.what, reply) : error;
  }
}

function portIn({ code, message }: FtpReply): number | undefined {
  const [, whole, high, low] = /[|!]{3}(\d{1,5})[|!]|(?:\d{1,3},){4}(\d{1,3}),(\d{1,3})/.exec(message) ?? [];
  const port = whole ? Number(whole) : Number(high) * 256 + Number(low);
  return (code === 227 || code === 229) && port < 65_536 ? port : undefined;
}
