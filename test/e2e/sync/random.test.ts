import '../../support/temporary-home.ts';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { TRASH_FOLDER } from '../../../native-host/files/trash.ts';
import { SYNC_FOLDER } from '../../../native-host/sync/state/sync-state.ts';
import { isTemporary } from '../../../native-host/sync/state/temporary-name.ts';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { scratch } from '../../support/scratch.ts';
import { startFtpProxy } from '../../support/servers/ftp-proxy.ts';
import { startPyftpdlib, startVsftpd } from '../../support/servers/ftp-servers.ts';
import { startSshProxy } from '../../support/servers/ssh-proxy.ts';
import { startSshd } from '../../support/servers/ssh-server.ts';
import { syncJob } from '../../support/sync-job.ts';
import { syncPair } from '../../support/sync-pair.ts';

const side = fc.constantFrom('local', 'remote');
const path = fc.constantFrom('a.txt', 'b.txt', 'd/c.txt', 'd/e/f');
const events = fc.array(
  fc.oneof(
    { weight: 4, arbitrary: fc.record({ kind: fc.constant('write'), side, path, dated: fc.noBias(fc.nat(29)) }) },
    { weight: 1, arbitrary: fc.record({ kind: fc.constant('remove'), side, path }) },
    {
      weight: 3,
      arbitrary: fc.record({
        kind: fc.constant('sync'),
        direction: fc.constantFrom('both', 'both', 'upload', 'download'),
        // A crash is a stop after which the state is as if it had not been saved.
        mishap: fc.constantFrom('none', 'stop', 'crash', 'lost command', 'lost reply'),
        after: fc.noBias(fc.nat(60)),
      }),
    },
  ),
  { minLength: 6, maxLength: 16 },
);

const versionsIn = (...folders: string[]) =>
  folders.flatMap((folder) =>
    Object.entries(filesIn(folder)).flatMap(([name, text]) =>
      isTemporary(name) || name.endsWith('about.json') ? [] : text,
    ),
  );

const FTP = {
  startProxy: startFtpProxy,
  rules: (strike, isCommand) => (isCommand ? { command: strike } : { reply: (line) => strike() ?? line }),
  stride: 1,
};
/** Its proxy counts chunks, each of which carries many requests. */
const SFTP = {
  startProxy: startSshProxy,
  rules: (strike, isCommand) => (isCommand ? { up: strike } : { down: strike }),
  stride: 2,
};

test.each([
  ['pyftpdlib', startPyftpdlib, FTP],
  ['vsftpd', startVsftpd, FTP],
  ['OpenSSH', startSshd, SFTP],
])(
  'on %s, random edits, syncs and interruptions lose no version, and both sides converge',
  async (_name, start, { startProxy, rules, stride }) => {
    const server = await start();
    const proxy = await startProxy(server);
    proxy.setUp?.(homedir());
    onTestFinished(() => Promise.all([proxy.stop(), server.stop()]).then());
    let version = 0;

    const story = fc.asyncProperty(events, async (events) => {
      for (const folder of [TRASH_FOLDER, SYNC_FOLDER]) rmSync(folder, { recursive: true, force: true });
      const pair = syncPair(proxy, { local: { 'a.txt': 'first' }, remote: {} });
      /** Edits that their author has not overwritten or removed, and that only two-way syncs have seen. */
      const fresh = new Set<string>();

      const sync = async ({ direction, mishap, after }) => {
        const before = versionsIn(pair.local, pair.remote);
        const state = scratch();
        if (existsSync(SYNC_FOLDER)) cpSync(SYNC_FOLDER, state, { recursive: true });
        const stopping = new AbortController();
        let count = 0;
        const strike = () => {
          if (count++ !== Math.floor(after / stride)) return undefined;
          if (mishap.startsWith('lost')) return 'hang up';
          stopping.abort();
        };
        proxy.rules = mishap === 'none' ? {} : rules(strike, mishap === 'lost command');
        const summary = await syncJob(
          pair,
          { direction, delete: true, force: true, connections: 2 },
          { signal: stopping.signal },
        );
        await expect.poll(proxy.isIdle, { interval: 2 }).toBe(true);
        if (mishap === 'crash') {
          rmSync(SYNC_FOLDER, { recursive: true, force: true });
          cpSync(state, SYNC_FOLDER, { recursive: true });
        }
        if (!stopping.signal.aborted) expect(summary.failed).toEqual([]);
        expect(versionsIn(pair.local, pair.remote, TRASH_FOLDER)).toEqual(expect.arrayContaining(before));
        if (direction !== 'both') fresh.clear();
        expect(versionsIn(pair.local, pair.remote)).toEqual(expect.arrayContaining([...fresh]));
        return summary;
      };

      for (const event of events) {
        if (event.kind === 'sync') {
          await sync(event);
          continue;
        }
        const folder = pair[event.side];
        fresh.delete(filesIn(folder)[event.path]);
        // All of one size, and dated in no order. A few are dated now, which a sync has to wait out.
        const text = String(++version).padStart(5, '0');
        if (event.kind === 'remove') rmSync(join(folder, event.path), { force: true });
        else
          writeFiles(
            folder,
            { [event.path]: text },
            event.dated ? new Date(1e12 + event.dated * 1e8 + version * 1e3) : undefined,
          );
        if (event.kind === 'write') fresh.add(text);
      }
      const calm = { direction: 'both', mishap: 'none', after: 0 };
      await sync(calm);
      expect(filesIn(pair.remote)).toEqual(filesIn(pair.local));
      expect(await sync(calm)).toMatchObject({ uploaded: 0, downloaded: 0, deleted: 0 });
    });
    await fc.assert(story, { numRuns: Number(process.env.RUNS ?? 15), endOnFailure: true });
  },
  600_000,
);
