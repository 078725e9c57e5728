import { inParallel } from '../run/parallel.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { childOf, foldersAbove, isWithin, parentOf, skipPath } from '../state/tree.ts';
import { LINK_ON_SERVER } from './scan-remote.ts';
import { findUnlisted } from './unlisted.ts';

/** Asks the server about what its listings may have hidden or disguised, before anything is deleted over it. */
export async function verifyListings(run: SyncRun): Promise<void> {
  if (!run.trees.remote.exists || run.job.rename !== undefined) return;
  await findUnlisted(run);
  await findLinks(run);
}

/** A listing may show a link as a folder, and emptying that would delete files outside the target. */
async function findLinks(run: SyncRun): Promise<void> {
  const { job, lastRun } = run;
  const { local, remote } = run.trees;
  if (job.direction === 'download') return;
  const known = job.direction === 'both' ? foldersAbove(lastRun.files.keys()) : undefined;
  const atRisk = [...remote.folders].filter(
    (folder) => !local.folders.has(folder) && (known?.has(folder) ?? job.delete),
  );
  const links = new Set<string>();
  await inParallel([...new Set(atRisk.map(parentOf))], run.concurrency, async (parent) => {
    for (const name of await run.remote.disguisedLinksIn(run.fullPath('remote', parent)))
      links.add(childOf(parent, name));
  });
  for (const folder of atRisk.sort()) {
    if (links.has(folder) && !isWithin(folder, remote.unscanned)) skipPath(remote, folder, 'link', LINK_ON_SERVER);
    if (isWithin(folder, remote.unscanned)) remote.folders.delete(folder);
  }
}
