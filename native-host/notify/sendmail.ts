import { execFile } from 'node:child_process';
import { LIMITS } from '../../shared/limits.ts';
import { Trouble } from '../../shared/trouble.ts';

interface Outgoing {
  readonly message: { build(): Promise<Buffer>; getEnvelope(): { to: string[] } };
}

/** A transport for nodemailer. Its built-in one has no time-out and discards sendmail's error output. */
export function sendmailTransport(path: string): object {
  async function send({ message }: Outgoing, done: (error: Error | null, info: object) => void): Promise<void> {
    const text = (await message.build()).toString().replaceAll('\r\n', '\n');
    const options = { timeout: LIMITS.silenceMs, killSignal: 'SIGKILL' } as const;
    const child = execFile(path, ['-i', '--', ...message.getEnvelope().to], options, (error, _output, complaint) => {
      if (!error) done(null, {});
      else if (error.killed) done(new Trouble('timeout', 'It did not finish.'), {});
      else done(new Trouble('EMESSAGE', complaint.trim() || `It ended with ${error.code ?? error.signal}.`), {});
    });
    // If it ends without reading, its exit status says why.
    child.stdin?.on('error', () => undefined).end(text);
  }
  return { name: 'sendmail', version: '1', send };
}
