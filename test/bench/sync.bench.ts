import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SITEWAKE, start } from '../support/command.ts';
import { writeFiles } from '../support/folders.ts';
import { scratch } from '../support/scratch.ts';
import { type FtpTestServer, freePort, startPyftpdlib, startVsftpd } from '../support/servers/ftp-servers.ts';
import { LONG_AGO } from '../support/sync-pair.ts';
import { BEHIND_LAG, startLag } from './lag.ts';
import { measured, report } from './measure.ts';
import { against, RTT_MS, smallSite, type Tool, timeCopy, writeLargeFile } from './timed-copy.ts';

const PASSIVE: [number, number] = [29000, 29399];

const lftp =
  (settings: string, options: string): Tool =>
  (server, local, remote, isUp) => {
    const mirror = `mirror ${options} ${isUp ? `-R ${local} ${remote}` : `${remote} ${local}`}`;
    return ['lftp', ['-c', `${settings}open ${server.url()}; ${mirror}`]];
  };

let obscured: string;
const TOOLS = {
  rclone: ({ port, user }, local, remote, isUp) => {
    const sides = [local, `:ftp,host=127.0.0.1,port=${port},user=${user},pass=${obscured}:${remote}`];
    return ['rclone', ['sync', ...(isUp ? sides : sides.reverse())]];
  },
  lftp: lftp('', ''),
  parallel: lftp('', '-P8'),
  tuned: lftp('set ftp:sync-mode off; ', '-P8'),
} satisfies Record<string, Tool>;

async function smallFiles(name: string, server: FtpTestServer, withDefaults: boolean) {
  smallSite(join(server.root, 'small'));
  for (const [task, atLeast] of [
    ['up', 1.5],
    ['down', 1.2],
    ['unchanged', 1.8],
  ] as const) {
    const { ours, theirs } = await against(TOOLS.tuned, server, 'small', task);
    report(`${name}, 300 files ${task}`, ours / 1000, 's');
    report('  against lftp mirror -P8 with sync-mode off', theirs / ours, '×', { atLeast });
    if (!withDefaults || task === 'unchanged') continue;
    // Both spend their time waiting for the server, so they can run side by side.
    const peers = Object.entries({ rclone: 2, lftp: 8 }).map(async ([peer, atLeast]) => {
      const { ms, isCutOff } = await timeCopy(TOOLS[peer], server, 'small', task, ours * Math.max(atLeast * 1.05, 6));
      report(`  against ${peer} with its defaults${isCutOff ? ' (cut off, so at least)' : ''}`, ms / ours, '×', {
        atLeast,
      });
    });
    await Promise.all(peers);
  }
}

/** With so few files, logging in and making the folders weigh more. */
async function fewFiles(server: FtpTestServer) {
  const files = Array.from({ length: 160 }, (_, index) => [
    `folder-${index % 10}/page-${index}.html`,
    'x'.repeat(4000),
  ]);
  writeFiles(join(server.root, 'few'), Object.fromEntries(files), LONG_AGO);
  const { ours, theirs } = await against(TOOLS.parallel, server, 'few', 'up', 3);
  report('pyftpdlib, 160 files in 10 folders up', ours / 1000, 's');
  report('  against lftp mirror -P8', theirs / ours, '×', { atLeast: 2 });
}

async function largeFile(server: FtpTestServer) {
  writeLargeFile(server);
  for (const task of ['up', 'down'] as const) {
    const { ours, theirs } = await against(TOOLS.lftp, server, 'large', task, 3);
    report(`vsftpd, one file of 512 MB ${task}`, 512_000 / ours, 'MB/s');
    report("  as a share of lftp's speed", theirs / ours, '×', { atLeast: 0.8 });
  }
}

async function manyFiles() {
  const server = await startVsftpd();
  const [source, home] = [scratch(), scratch()];
  for (let index = 0; index < 50_000; index++) {
    if (index < 250) mkdirSync(join(source, `folder-${index}`));
    writeFileSync(join(source, `folder-${index % 250}`, `a-page-of-the-site-${index}.html`), `<p>${index}`);
  }
  const ways = {
    up: [source, server.url('many')],
    unchanged: [source, server.url('many')],
    down: [server.url('many'), join(home, 'many')],
  };
  for (const [task, sides] of Object.entries(ways)) {
    const { status, stdout, ms, megabytes } = await measured(process.execPath, [SITEWAKE, 'sync', ...sides], { home });
    if (status !== 0 || !stdout.includes('50,000')) throw new Error(`The sync failed. ${stdout}`);
    report(`vsftpd with no delay, 50,000 files ${task}`, ms / 1000, 's');
    report('  peak memory', megabytes, 'MB', { atMost: 300 });
  }
  await server.stop();
}

async function farAway(startServer: typeof startPyftpdlib, work: (server: FtpTestServer) => Promise<void>) {
  const port = await freePort();
  const server = await startServer({ host: BEHIND_LAG, advertise: '127.0.0.1', port, passivePorts: PASSIVE });
  const lag = await startLag(RTT_MS, [port, PASSIVE]);
  try {
    await work(server);
  } finally {
    await lag.stop();
    await server.stop();
  }
}

/** `PARTS=large,many` runs only those. */
export default async function () {
  obscured = (await start('rclone', ['obscure', 'opensesame'])).stdout.trim();
  const parts = {
    vsftpd: () => farAway(startVsftpd, (server) => smallFiles('vsftpd', server, true)),
    pyftpdlib: () => farAway(startPyftpdlib, (server) => smallFiles('pyftpdlib', server, false)),
    few: () => farAway(startPyftpdlib, fewFiles),
    large: () => farAway(startVsftpd, largeFile),
    many: manyFiles,
  };
  for (const part of process.env.PARTS?.split(',') ?? Object.keys(parts)) await parts[part]();
}
