import type { SyncJobInput } from '../../shared/job/sync-job.ts';
import { knownKey } from '../../shared/text/user-file.ts';
import { badValue, unquoted, wholeNumber } from '../../shared/text/values.ts';
import { isFolder } from '../files/paths.ts';
import { localPath, looksLocal, type PathRoots } from './local-path.ts';
import { wildcards } from './values.ts';

type TransferSettings = Omit<SyncJobInput, 'kind' | 'server'>;

const FLAGS = ['EXCLUDE', 'TREE', 'SEM', 'MAXSIZE', 'IFMOD', 'IF_MOD', 'OVERWRITE', 'SYNCH'] as const;
type TransferFlag = (typeof FLAGS)[number];
const EXAMPLES: Partial<Record<TransferFlag, string>> = { EXCLUDE: '*.GIF;*.JPG', SEM: 'busy.sem', MAXSIZE: '5000' };

/** One side of a TRANSFER: a folder, and perhaps a file's name or a pattern in it. */
interface TransferSide {
  readonly side: 'local' | 'remote';
  readonly folder: string;
  readonly spec?: string;
}

const hasWildcard = (name: string): boolean => /[*?]/.test(name);
const isEverything = (spec: string): boolean => spec === '*.*' || spec === '*';

/** Reads `from,to,flag|flag`. */
export function readTransfer(text: string, roots: PathRoots, file: string, line: number): TransferSettings {
  const [, first = '', second = '', rest = ''] =
    /^("[^"]*"\s*|[^,]*),(\s*"[^"]*"\s*|[^,]*)(?:,(.*))?$/s.exec(text) ?? [];
  const [fromText, toText] = [unquoted(first), unquoted(second)];
  if (!fromText || !toText || toText.includes('|')) {
    throw badValue('write it as from,to,flags, like c:\\files\\*.zip,/upload/,IFMOD|TREE.');
  }
  if (looksLocal(fromText) === looksLocal(toText)) {
    const fault = looksLocal(fromText) ? 'both sides look local' : 'neither side looks local';
    throw badValue(
      `${fault}. The local one alone has a backslash or a drive letter, or starts with ".", "~" or "file:".`,
    );
  }
  const flags = readFlags(rest, file, line);
  const [tree, synch] = [flags.has('TREE'), flags.has('SYNCH')];
  // Without a closing slash, a plain name is a file unless the rest of the line shows that it cannot be.
  const mustBeFolder = (name: string): boolean => tree || (synch && !name.includes('.'));
  const from = readSide(fromText, roots, mustBeFolder);
  const several = !synch && (from.spec === undefined || hasWildcard(from.spec));
  const to = readSide(toText, roots, (name) => several || mustBeFolder(name));
  const [local, remote] = from.side === 'local' ? [from, to] : [to, from];
  const [semaphore, kilobytes] = [flags.get('SEM')?.at(-1), flags.get('MAXSIZE')?.at(-1)];
  if (semaphore && /[/\\]|^\.\.?$/.test(semaphore)) throw badValue("SEM takes a file's name, without a path.");

  const common = {
    local: local.folder,
    remote: remote.folder,
    patterns: 'dos',
    recursive: tree,
    exclude: flags.get('EXCLUDE')?.flatMap(wildcards),
    maxBytes: kilobytes ? wholeNumber(1, 2 ** 40)(kilobytes) * 1024 : undefined,
    semaphore: semaphore ? { name: semaphore, side: to.side } : undefined,
  } as const;
  if (synch) {
    const leading = local.spec || remote.spec ? { local: local.spec, remote: remote.spec } : undefined;
    return { ...common, direction: 'both', leading };
  }
  const keepsNames =
    !to.spec || isEverything(to.spec) || (several && to.spec.toLowerCase() === from.spec?.toLowerCase());
  return {
    ...common,
    direction: from === local ? 'upload' : 'download',
    include: from.spec && !isEverything(from.spec) ? [from.spec] : [],
    rename: keepsNames ? undefined : to.spec,
    overwrite: flags.has('IFMOD') || flags.has('IF_MOD') ? 'changed' : flags.has('OVERWRITE') ? 'always' : 'never',
  };
}

function readSide(text: string, roots: PathRoots, mustBeFolder: (name: string) => boolean): TransferSide {
  const isLocal = looksLocal(text);
  const [, parent = '', name = ''] = /^(.*[\\/]|file:|[a-z]:)?(.*)$/is.exec(text) ?? [];
  if (hasWildcard(parent)) throw badValue(`"${text}" has a wildcard in a folder's name. Use TREE to take subfolders.`);
  const isWhole =
    /^(\.{0,2}|~)$/.test(name) ||
    (!hasWildcard(name) && (mustBeFolder(name) || (isLocal && isFolder(localPath(text, roots)))));
  const [folder, spec] = isWhole ? [text, undefined] : [parent, name];
  if (isLocal) return { side: 'local', folder: localPath(folder, roots), spec };
  return { side: 'remote', folder: folder.replace(/(?<=.)\/$/, ''), spec };
}

function readFlags(text: string, file: string, line: number): Map<TransferFlag, string[]> {
  const flags = new Map<TransferFlag, string[]>();
  for (const part of text.split(/[|,]/).filter((each) => each.trim())) {
    const [name = '', ...value] = part.split('=');
    const flag = knownKey(name.trim(), FLAGS, file, line);
    const [given, example] = [unquoted(value.join('=')), EXAMPLES[flag]];
    if (example && !given) throw badValue(`${flag} needs a value, as in ${flag}=${example}.`);
    if (!example && value.length > 0) throw badValue(`${flag} takes no value. Leave it out to turn it off.`);
    flags.set(flag, [...(flags.get(flag) ?? []), given]);
  }
  return flags;
}
