import { relative, sep } from 'node:path';
import type { SyncJob, SyncProblem } from '../../../shared/job/sync-job.ts';
import { leadingPatterns } from '../../../shared/job/sync-rules.ts';
import { dosMatcher, dosRename, globMatcher, type PathMatcher } from '../../../shared/text/glob.ts';
import { childOf, foldersAbove, nameOf, parentOf, type SyncDirection, type SyncSide } from '../state/tree.ts';
import { IGNORE_FILE, ignoreMatcher, rulesOfPattern } from './ignore-rules.ts';
import { isPrivateDotfile, looksLikeKey, secretByName } from './secrets.ts';

/** A job whose `local` and `remote` are the full paths of folders. */
export interface FolderJob extends SyncJob {
  /** The one file that the user named as the source. */
  readonly only?: string;
}

/** Which paths a job is about, and which way each goes. */
export interface SyncScope {
  /** Undefined for a file that is left out. */
  directionOf(path: string): SyncDirection | undefined;
  /** Whether a side's scan reports this file. */
  wants(side: SyncSide, path: string): boolean;
  enters(folder: string): boolean;
  /** Whether the user has named this path explicitly, so that it is uploaded although it is a secret or a link. */
  isNamed(path: string): boolean;
  /** Why this file or folder is not uploaded, if it is not: "It looks like a private key". */
  whyHeldBack(path: string): string | undefined;
  /** Whether the last run left this file, or one in this folder, on both sides. */
  wasSynced(path: string): boolean;
  /** Where a file of the source goes at the target. */
  targetOf(path: string): string;
  /** Whether empty folders are copied too. */
  readonly takesFolders: boolean;
}

export function scopeOf(job: FolderJob, synced: ReadonlyMap<string, unknown>): SyncScope {
  const { direction, only, rename } = job;
  const leading = leadingPatterns(job);
  const matcher = (patterns: readonly string[]): PathMatcher =>
    patterns.length === 0 ? () => false : (job.patterns === 'dos' ? dosMatcher : globMatcher)(patterns);
  const isDos = job.patterns === 'dos';
  const isNegated = (pattern: string): boolean => !isDos && pattern.startsWith('!');
  const includes = job.include.map((pattern) => ({
    takes: !isNegated(pattern),
    matches: matcher([isNegated(pattern) ? pattern.slice(1) : pattern]),
  }));
  const takesOthers = includes.every(({ takes }) => !takes);
  const included = (path: string): boolean => includes.findLast(({ matches }) => matches(path))?.takes ?? takesOthers;
  const dosExcluded = matcher(isDos ? job.exclude : []);
  const ignored = ignoreMatcher(job.local, [...job.ignoreRules, ...(isDos ? [] : job.exclude.flatMap(rulesOfPattern))]);
  const excluded = (path: string, isFolder = false): boolean => dosExcluded(path) || ignored(path, isFolder);
  const statePath = job.stateFile && relative(job.local, job.stateFile).replaceAll(sep, '/');
  // While the state is being saved, its name has a number at the end.
  const isOwnFile = (path: string): boolean =>
    nameOf(path) === IGNORE_FILE || (!!statePath && (path === statePath || path.replace(/\.\d+$/, '') === statePath));
  const localLeads = matcher(leading.local ? [leading.local] : []);
  const remoteLeads = matcher(leading.remote ? [leading.remote] : []);
  const selecting = [
    ...job.include.filter((pattern) => !isNegated(pattern)),
    ...Object.values(leading).flatMap((pattern) => pattern ?? []),
  ];
  const explicitPatterns = selecting.filter(
    (pattern) => !/[*?]/.test(pattern) || looksLikeKey(pattern) || pattern.split(/[/\\]/).some(secretByName),
  );
  // Naming a folder or a link to one does not name the secrets in it, unless it is a secret itself, as `.git` is.
  const naming = [...explicitPatterns, ...job.allow].map((pattern) => ({
    matches: matcher([pattern]),
    coversAll: /(^|\/)\*+$/.test(pattern) || secretByName(pattern.replace(/\/+$/, '')) !== undefined,
  }));
  const isNamed = (path: string): boolean =>
    path === only ||
    naming.some(({ matches, coversAll }) => matches(path) && (coversAll || !matches(parentOf(path) || '/')));

  const dotPatterns = [...selecting, ...job.allow].filter(isPrivateDotfile);
  const matchesDotPattern = matcher(dotPatterns);
  const leadsToDotPattern = (folder: string): boolean =>
    dotPatterns.some((pattern) => `/${pattern.replaceAll('\\', '/')}`.includes(`/${folder}/`));
  const syncedFolders = foldersAbove(synced.keys());
  const wasSynced = (path: string): boolean => synced.has(path) || syncedFolders.has(path);
  const whySensitive = (path: string): string | undefined => {
    const secret = secretByName(path);
    if (secret) return `It looks like ${secret}`;
    const mayGo = !isPrivateDotfile(path) || wasSynced(path) || matchesDotPattern(path) || leadsToDotPattern(path);
    return mayGo ? undefined : 'It is a dotfile that web sites do not use';
  };

  const directionOf = (path: string): SyncDirection | undefined => {
    if (isOwnFile(path) || path !== (job.differenceOf ?? path)) return undefined;
    if (only !== undefined) return path === only ? direction : undefined;
    if (path.toLowerCase() === job.semaphore?.name.toLowerCase() || excluded(path)) return undefined;
    if (!included(path)) return undefined;
    if (!(leading.local || leading.remote)) return direction;
    if (localLeads(path)) return remoteLeads(path) ? 'both' : 'upload';
    return remoteLeads(path) ? 'download' : undefined;
  };
  const target: SyncSide = direction === 'upload' ? 'remote' : 'local';
  return {
    directionOf,
    wants: (side, path) => (rename !== undefined && side === target) || directionOf(path) !== undefined,
    enters: (folder) =>
      job.recursive &&
      only === undefined &&
      (job.differenceOf?.startsWith(`${folder}/`) ?? true) &&
      !excluded(folder, true),
    isNamed,
    wasSynced,
    whyHeldBack(path): string | undefined {
      const why = direction === 'download' ? undefined : whySensitive(path);
      return why && directionOf(path) !== 'download' && !isNamed(path) ? why : undefined;
    },
    targetOf: (path) => (rename === undefined ? path : childOf(parentOf(path), dosRename(nameOf(path), rename))),
    takesFolders: selecting.every((pattern) => pattern === '*' || (job.patterns === 'dos' && pattern === '*.*')),
  };
}

export function heldBack(item: string, why: string): SyncProblem {
  return { item, code: 'secret', reason: `${why}, so it is held back.` };
}
