import type { SyncStep } from '../../shared/job/sync-job.ts';
import { formatBytes } from '../../shared/text/format.ts';
import { dosMatcher } from '../../shared/text/glob.ts';
import { Trouble } from '../../shared/trouble.ts';
import { applyPlan } from './apply/apply.ts';
import { approveDeletes } from './plan/approve-deletes.ts';
import { compareContents } from './plan/compare-contents.ts';
import { dryRunSteps } from './plan/dry-run.ts';
import { knownHash, pairFiles } from './plan/pairs.ts';
import { planFiles, planFolders, type SyncPlan } from './plan/plan.ts';
import { awaitAll } from './run/parallel.ts';
import { SyncRun, type SyncSetup } from './run/sync-run.ts';
import { scanLocal } from './scan/scan-local.ts';
import { scanRemote } from './scan/scan-remote.ts';
import { verifyListings } from './scan/verify-listings.ts';
import { scopeOf } from './scope/scope.ts';
import { trustedStamp } from './state/file-state.ts';
import type { SyncState } from './state/sync-state.ts';
import { otherSide, sourceOf } from './state/tree.ts';

/** How often the state is saved, which bounds what a killed run repeats. Each file adds a millisecond. */
const CHECKPOINT_MS = 5000;

/** Scans, plans and applies. A dry run returns its steps instead of taking them. */
export async function syncFolders(setup: SyncSetup, lastRun: SyncState): Promise<SyncStep[] | undefined> {
  const { job, context, remote, report } = setup;
  const scope = scopeOf(job, lastRun.files);
  // A first run has much to do, so its connections are opened while the top folder is listed.
  remote.preconnect(job.recursive && !job.only && lastRun.files.size === 0 ? job.connections : 1);
  const [remoteTree, localTree] = await awaitAll([
    scanRemote(remote, job, scope, lastRun.folders, (folder) => report.progress(`${folder}/`)),
    scanLocal(job, scope, context.signal),
  ]);
  const run = new SyncRun(setup, scope, { local: localTree, remote: remoteTree }, lastRun);
  const missing = missingSourcePath(run);
  // A source that an earlier run saw may be gone for good, which the user can confirm. Any other is probably a typo.
  if (missing && !(job.delete && lastRun.files.size > 0)) throw missingSource(missing);
  checkNamedFiles(run);
  await verifyListings(run);
  for (const problem of [...localTree.failed, ...remoteTree.failed]) report.fail(problem);
  noteUnsent(run);
  const skipped = new Map([...localTree.skipped, ...remoteTree.skipped].map((problem) => [problem.item, problem]));
  for (const problem of skipped.values()) report.skip(problem);

  const pairs = await compareContents(run, pairFiles(job, scope, run.trees, lastRun.files));
  const files = planFiles(pairs, job);
  const { deletions, protectedSides } = await approveDeletes(run, pairs, files);
  if (missing && deletions.length === 0) throw missingSource(missing);
  // Creating the missing folder would get in the way of restoring the real one.
  const isRefused = report.failed.some(({ code }) => code === 'deletes-refused');
  if (isRefused && !(localTree.exists && remoteTree.exists)) return job.dryRun ? [] : undefined;
  const rules = { ...job, known: lastRun.folders, takesFolders: scope.takesFolders, protectedSides };
  const plan = { files, deletions, ...planFolders(run.trees, files, deletions, rules) };
  recordUntouched(run, plan);
  if (job.dryRun) return dryRunSteps(run, plan);

  const checkpoints = setInterval(() => void lastRun.save().catch(() => {}), CHECKPOINT_MS + pairs.length);
  try {
    if (!missing) await awaitAll([run.makeFolder('local', ''), run.makeFolder('remote', '')]);
    await applyPlan(run, plan);
  } finally {
    clearInterval(checkpoints);
    recordFolders(run);
    await run.trash.local.close();
    await run.trash.remote.close();
    await lastRun.close();
  }
  return undefined;
}

export function missingSource(place: string): Trouble {
  const hint = place.includes('*') ? ' Name its folder, and give the wildcard as a filter.' : '';
  return new Trouble(
    'not-found',
    `${place}: there is no such file or folder, so nothing was copied or deleted.${hint}`,
  );
}

/** The source, if it does not exist. Both ways, either side will do. */
function missingSourcePath({ job, trees, remote }: SyncRun): string | undefined {
  const source = sourceOf(job.direction);
  if (trees[source].exists || (job.direction === 'both' && trees[otherSide(source)].exists)) return undefined;
  return source === 'local' ? job.local : remote.addressOf(job.remote);
}

function noteUnsent({ job, trees: { local, remote }, unsent }: SyncRun): void {
  if (job.direction === 'download') return;
  for (const { item } of local.failed) unsent.add(item);
  for (const { item } of remote.failed) if (local.folders.has(item)) unsent.add(item);
}

function checkNamedFiles({ job, trees, report }: SyncRun): void {
  const source = sourceOf(job.direction);
  if (job.patterns !== 'dos' || job.direction === 'both') return;
  const seen = [...trees[source].files.keys(), ...trees[source].unscanned];
  for (const name of job.include.filter((pattern) => !/[*?]/.test(pattern))) {
    if (!seen.some(dosMatcher([name])))
      report.fail({
        item: name,
        code: 'not-found',
        reason: "There is no such file. A folder's name needs a slash at its end.",
      });
  }
}

function recordUntouched({ job, report, lastRun, syncedHashes }: SyncRun, { files }: SyncPlan): void {
  for (const pair of files.same) {
    const { path, local, remote, last } = pair;
    if (!local || !remote) continue;
    const hash = knownHash(pair, 'local') ?? '';
    const stamps = { local: trustedStamp(local, last?.local), remote: trustedStamp(remote, last?.remote) };
    lastRun.record(path, { size: local.size, hash, ...stamps });
    if (hash) syncedHashes.add(hash);
    if (job.patterns === 'dos') report.log('info', `File not modified, skipping download: ${path}`);
  }
  report.counts.unchanged += files.same.length;
  for (const { path } of files.gone) lastRun.forget(path);
  for (const { path } of files.exists) {
    report.skip({ item: path, code: 'exists', reason: 'The target has it already, and it may not be overwritten.' });
  }
  const reason = `It is larger than the limit of ${formatBytes(job.maxBytes ?? 0)}.`;
  for (const { path } of files['too-large']) report.skip({ item: path, code: 'too-large', reason });
}

function recordFolders({ trees: { local, remote }, scope, lastRun }: SyncRun): void {
  for (const folder of [...local.folders, ...lastRun.folders].filter(scope.enters)) {
    if (local.folders.has(folder) === remote.folders.has(folder))
      lastRun.recordFolder(folder, local.folders.has(folder));
  }
}
