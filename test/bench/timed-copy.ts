// What the benchmarks of sync over FTP and over SFTP share.
import { randomBytes } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { SITEWAKE, start } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { LONG_AGO } from '../support/sync-pair.ts';
import { DOCS } from './debian-docs.ts';
import { median } from './measure.ts';

export const RTT_MS = 40;

type Server = { root: string; port: number; user: string; url(path?: string): string; setUp?(home: string): unknown };
type Task = 'up' | 'down' | 'unchanged';
export type Tool = (server: Server, local: string, remote: string, isUp: boolean) => [string, string[]];

const sitewake: Tool = (server, local, remote, isUp) => {
  const sides = [local, server.url(remote)];
  return [process.execPath, [SITEWAKE, 'sync', ...(isUp ? sides : sides.reverse())]];
};

function sizesIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return files
    .map((file) => [file, statSync(join(folder, file))] as const)
    .flatMap(([file, stats]) => (stats.isFile() ? [[file, stats.size] as const] : []));
}

/** 300 real files of up to 64 KB, spread evenly over the Python manual, in their own folders. */
export function smallSite(into: string) {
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
export async function timeCopy(tool: Tool, server: Server, source: string, task: Task, limitMs?: number) {
  const home = scratch();
  server.setUp?.(home);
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
  if (task === 'unchanged') await start(...sitewake(server, original, name, true), { home });
  const outcomes = [];
  while (outcomes.length < (task === 'unchanged' ? 3 : 1)) outcomes.push(await once());
  // What a tool sent before it was cut off may still be arriving.
  if (!outcomes[0].isCutOff) rmSync(copy, { recursive: true });
  return { ms: median(outcomes.map(({ ms }) => ms)), isCutOff: outcomes[0].isCutOff };
}

/** The median times of Sitewake and a peer, taking turns. */
export async function against(peer: Tool, server: Server, source: string, task: Task, rounds = 1) {
  const times = { ours: [], theirs: [] };
  for (let run = 0; run < rounds; run++) {
    times.ours.push((await timeCopy(sitewake, server, source, task)).ms);
    times.theirs.push((await timeCopy(peer, server, source, task)).ms);
  }
  return { ours: median(times.ours), theirs: median(times.theirs) };
}

/** One file of 512 MB, in the folder `large`. */
export function writeLargeFile(server: Server) {
  mkdirSync(join(server.root, 'large'));
  writeFileSync(join(server.root, 'large/film'), Buffer.concat(Array(512).fill(randomBytes(1 << 20))));
}
