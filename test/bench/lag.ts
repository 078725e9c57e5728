import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

/** Where a server listens so that startLag can stand in front of it. */
export const BEHIND_LAG = '127.0.0.2';

/**
 * Makes a loopback server look far away: forwards each port, or `[first, last]` range, of 127.0.0.1 to BEHIND_LAG. A new
 * connection costs one round trip, and bandwidth is not limited. An FTP server must advertise 127.0.0.1 for its passive
 * range. The relay has a process of its own, so that a busy benchmark does not add to the delay.
 */
export async function startLag(rttMs: number, ports: (number | [number, number])[]) {
  const every = ports.flatMap((port) =>
    typeof port === 'number' ? port : Array.from({ length: port[1] - port[0] + 1 }, (_, index) => port[0] + index),
  );
  const relay = fork(join(import.meta.dirname, 'lag-relay.ts'), [rttMs, ...every].map(String), {
    execArgv: ['--import', 'tsx'],
    cwd: import.meta.dirname,
  });
  const ended = once(relay, 'exit');
  const [word] = await Promise.race([once(relay, 'message'), ended]);
  if (word !== 'ready') throw new Error('The delaying relay could not start.');
  return {
    async stop() {
      relay.kill();
      await ended;
    },
  };
}
