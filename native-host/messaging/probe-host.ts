import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import type { HostVersion } from '../../shared/protocol/areas/host.ts';
import { PROTOCOL_VERSION } from '../../shared/protocol/method.ts';
import { SECOND } from '../../shared/text/duration.ts';
import { shorten } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';
import { WRAPPER } from '../install/wrapper.ts';
import { encodeFrame, readFrames } from './frames.ts';

/** Starts the wrapper as a browser would, with a bare PATH, and asks the host for its version. */
export async function probeHost(): Promise<HostVersion> {
  const { HOME, SystemRoot } = process.env;
  const shell = process.platform === 'win32';
  const env = shell ? { ...process.env, PATH: `${SystemRoot}\\System32` } : { HOME, PATH: '/usr/bin:/bin' };
  const host = spawn(shell ? `"${WRAPPER}"` : WRAPPER, { env, shell, signal: AbortSignal.timeout(20 * SECOND) });
  const stderr = new Promise<string>((resolve) => {
    host.on('error', (error) => resolve(error.name === 'AbortError' ? 'it gave no answer.' : explain(error, WRAPPER)));
    void text(host.stderr).then(resolve);
  });
  // A host that has already ended closes its input, and `stderr` tells why.
  host.stdin.on('error', () => undefined);
  host.stdin.end(encodeFrame({ id: 1, method: 'host.hello', params: { protocol: PROTOCOL_VERSION } }));
  for await (const answer of readFrames(host.stdout)) {
    if (typeof answer === 'string') return JSON.parse(answer).result;
    host.kill();
    throw new Trouble('host-crashed', 'it printed something that is not a message.');
  }
  const lines = (await stderr).trim().split('\n');
  const cause = lines.find((line) => /error\b/i.test(line)) ?? lines[0];
  throw new Trouble('host-crashed', shorten(cause || 'it ended without an answer.', 300));
}
