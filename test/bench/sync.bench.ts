import { randomBytes } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { SITEWAKE, start } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { type FtpTestServer, freePort, startPyftpdlib, startVsftpd } from '../support/servers/ftp-servers.ts';
import { DOCS } from './debian-docs.ts';
import { BEHIND_LAG, startLag } from './lag.ts';
import { measured, median, report } from './measure.ts';

const RTT_MS = 40;
const PASSIVE: [number, number] = [29000, 29399];
const LONG_AGO = new Date('2020-01-01');

type Task = 'up' | 'down' | 'unchanged';
type Tool = (server: FtpTestServer, local: string, remote: string, isUp: boolean) => [string, string[]];

const lftp =
  (settings: string, options: string): Tool =>
  (server, local, remote, isUp) => {
    const mirror = `mirror ${options} ${isUp ? `-R ${local} ${remote}` : `${remote} ${local}`}`;
    return ['lftp', ['-c', `${settings}open ${server.url()}; ${mirror}`]];
  };

let obscured: string;
const TOOLS = {
  sitewake: (server, local, remote, isUp) => {
    const sides = [local, server.url(remote)];
    return [process.execPath, [SITEWAKE, 'sync', ...(isUp ? sides : sides.reverse())]];
  },
  rclone: ({ port, user }, local, remote, isUp) => {
    const sides = [local, `:ftp,host=127.0.0.1,port=${port},user=${user},pass=${obscured}:${remote}`];
    return ['rclone', ['sync', ...(isUp ? sides : sides.reverse())]];
  },
  lftp: lftp('', ''),
  tuned: lftp('set ftp:sync-mode off; ', '-P8'),
} satisfies Record<string, Tool>;

function sizesIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return files
    .map((file) => [file, statSync(join(folder, file))] as const)
    .flatMap(([file, stats]) => (stats.isFile() ? [[file, stats.size] as const] : []));
}

/** 300 real files of up to 64 KB, spread evenly over the Python manual, in their own folders. */
function smallSite(into: string) {
  // lftp does not see dotfiles on vsftpd.
  const all = sizesIn(DOCS.python).filter(([file, size]) => size <= 65_536 && !file.startsWith('.'));
  for (let index = 0; index < 300; index++) {
    const [file] = all[Math.floor((index * all.length) / 300)];
    mkdirSync(dirname(join(into, file)), { recursive: true });
    copyFileSync(join(DOCS.python, file), join(into, file));
    utimesSync(join(into, file), LONG_AGO, LONG_AGO);
  }
}

let runs = 0;

/** Times one copy of the server's folder `source`, and checks it. A tool that passes `limitMs` is cut off. */
async function timeCopy(tool: Tool, server: FtpTestServer, source: string, task: Task, limitMs?: number) {
  const home = scratch();
  const original = join(server.root, source);
  const name = `copy${runs++}`;
  const copy = join(server.root, name);
  const command = task === 'down' ? tool(server, copy, source, false) : tool(server, original, name, true);
  const once = async () => {
    const began = performance.now();
    const running = start(...command, { home });
    const limit = limitMs && setTimeout(() => running.child.kill('SIGKILL'), limitMs);
    const { status, stderr } = await running;
    const ms = performance.now() - began;
    clearTimeout(limit);
    const isCutOff = running.child.killed;
    if (!isCutOff && (status !== 0 || !isDeepStrictEqual(sizesIn(copy), sizesIn(original)))) {
      throw new Error(`${command[0]} did not make a whole copy. ${stderr}`);
    }
    return { ms, isCutOff };
  };
  // Sitewake makes the first copy for all, since a slow tool would take minutes.
  if (task === 'unchanged') await start(...TOOLS.sitewake(server, original, name, true), { home });
  const outcomes = [];
  while (outcomes.length < (task === 'unchanged' ? 3 : 1)) outcomes.push(await once());
  rmSync(copy, { recursive: true, force: true, maxRetries: 5 });
  return { ms: median(outcomes.map(({ ms }) => ms)), isCutOff: outcomes[0].isCutOff };
}

/** The median times of Sitewake and a peer, taking turns. */
async function against(peer: Tool, server: FtpTestServer, source: string, task: Task, rounds = 1) {
  const times = { ours: [], theirs: [] };
  for (let run = 0; run < rounds; run++) {
    times.ours.push((await timeCopy(TOOLS.sitewake, server, source, task)).ms);
    times.theirs.push((await timeCopy(peer, server, source, task)).ms);
  }
  return { ours: median(times.ours), theirs: median(times.theirs) };
}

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

async function largeFile(server: FtpTestServer) {
  mkdirSync(join(server.root, 'large'));
  const block = randomBytes(1 << 20);
  writeFileSync(join(server.root, 'large/film'), Buffer.concat(Array(512).fill(block)));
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
    large: () => farAway(startVsftpd, largeFile),
    many: manyFiles,
  };
  for (const part of process.env.PARTS?.split(',') ?? Object.keys(parts)) await parts[part]();
}
