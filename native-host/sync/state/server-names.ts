import { groupsByKey } from '../../../shared/group-by.ts';
import { childOf, type FileTree, nameOf, parentOf } from './tree.ts';

/** The listed paths that a server may have made of the given one. */
export type SimilarNames = (path: string) => readonly string[];

/** What is left of a name after a server has changed its letter case, accents, spaces or punctuation. */
function normalizedName(path: string): string {
  const letters = nameOf(path)
    .toUpperCase()
    .normalize('NFKD')
    .replace(/[^\p{L}\p{N}]/gu, '');
  return childOf(parentOf(path), letters);
}

export function indexSimilarNames(listed: Iterable<string>): SimilarNames {
  const groups = groupsByKey([...listed], normalizedName);
  return (path) => groups.get(normalizedName(path)) ?? [];
}

/** Servers store trailing spaces as `_` or drop them, and then do not find the file by its first name. */
export function trailingSpaceVariants(path: string): string[] {
  const trimmed = path.replace(/ +$/, '');
  return trimmed === path ? [] : [trimmed.padEnd(path.length, '_'), `${path.slice(0, -1)}_`, trimmed];
}

/** Moves what the server lists as `listed`, with all that lies in it, to our own `path` in the tree. */
export function adoptServerName(tree: FileTree, path: string, listed: string): void {
  tree.serverNames.set(path, nameOf(listed));
  const file = tree.files.get(listed);
  const within = (paths: Iterable<string>): [string, string][] =>
    [...paths].filter((old) => `${old}/`.startsWith(`${listed}/`)).map((old) => [old, path + old.slice(listed.length)]);
  for (const [old, now] of file ? [[listed, path] as const] : within(tree.files.keys())) {
    const state = tree.files.get(old);
    tree.files.delete(old);
    if (state) tree.files.set(now, state);
  }
  for (const paths of file ? [] : [tree.folders, tree.unscanned, tree.aliased, tree.truncated]) {
    for (const [old, now] of within(paths)) if (paths.delete(old)) paths.add(now);
  }
}

/** A path as the server spells it. */
export function serverPathOf(tree: FileTree, path: string): string {
  if (tree.serverNames.size === 0 || !path) return path;
  return childOf(serverPathOf(tree, parentOf(path)), tree.serverNames.get(path) ?? nameOf(path));
}
