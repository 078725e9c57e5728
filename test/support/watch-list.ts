import { join } from 'node:path';
import { sitewake } from './command.ts';
import { scratch } from './scratch.ts';

/** A home with a url.list in it, and the command to run on it. */
export function watchList(list: string, { files = {}, env = {} } = {}) {
  const home = scratch({ 'url.list': list.replace(/^ +/gm, ''), ...files });
  const store = join(home, 'store');
  const start = (...flags: string[]) => sitewake(['watch', 'url.list', '--store', store, ...flags], { home, env });
  async function check(...flags: string[]) {
    const outcome = await start('--json', ...flags);
    if (!outcome.stdout) throw new Error(outcome.stderr);
    const { watches } = JSON.parse(outcome.stdout);
    return { ...outcome, watches, statuses: watches.map(({ status }) => status) };
  }
  return { home, store, env, start, check };
}
