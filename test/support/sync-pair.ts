import { mkdtempSync, rmdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sitewake } from './command.ts';
import { filesIn, writeFiles } from './folders.ts';
import { scratch } from './scratch.ts';

type Files = Record<string, string | Uint8Array>;

export const LONG_AGO = new Date('2020-02-03T04:05:06Z');

/** A local folder and a new one on `server`, with a home of their own. A side without files does not exist yet. */
export function syncPair(
  server: { root: string; url(path: string): string; setUp?(home: string): unknown },
  files: { local?: Files; remote?: Files },
) {
  const home = scratch();
  server.setUp?.(home);
  const local = join(home, 'site');
  const remote = mkdtempSync(join(server.root, 'site'));
  const url = server.url(basename(remote));
  rmdirSync(remote);
  if (files.local) writeFiles(local, files.local, LONG_AGO);
  if (files.remote) writeFiles(remote, files.remote, LONG_AGO);
  const run = (...args: string[]) => sitewake(args, { home });
  const sync = async (...args: string[]) => {
    const { status, stdout, stderr } = await run('sync', ...args, '--json');
    return { status, stderr, ...JSON.parse(stdout || '{}') };
  };
  return {
    home,
    local,
    remote,
    url,
    run,
    sync,
    up: (...options: string[]) => sync(local, url, ...options),
    down: (...options: string[]) => sync(url, local, ...options),
    both: (...options: string[]) => sync(local, url, '--two-way', ...options),
    /** The text of every file in the trash. */
    trashed: () =>
      Object.entries(filesIn(home))
        .flatMap(([path, text]) => (/\/trash\/[^/]+\/(replaced|deleted)\//.test(path) ? text : []))
        .sort(),
  };
}

/** `{item: code}` of skipped or failed files. */
export function codesOf(problems: { item: string; code: string }[]) {
  return Object.fromEntries(problems.map(({ item, code }) => [item, code]));
}
