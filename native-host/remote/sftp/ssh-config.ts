import { homedir, userInfo } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { LineType, parse } from 'ssh-config';
import { linesOf, troubleAt } from '../../../shared/text/user-file.ts';
import { tryOrUndefined } from '../../../shared/try-or-undefined.ts';
import { namesIn, resolveUserPath } from '../../files/paths.ts';
import { readTextLeniently } from '../../files/read.ts';
import { ifMissing } from '../../files/system-error.ts';
import { matchesPatterns } from './host-patterns.ts';

export interface SshSetting {
  /** As the file spells it. */
  readonly keyword: string;
  readonly value: string;
  /** The value's words, for the keywords that take a list. */
  readonly words: readonly string[];
  readonly file: string;
  readonly line: number;
  /** The criterion of its `Match` that cannot be judged here, such as `exec`. The setting may or may not apply. */
  readonly dependsOn?: string;
}

/** Whether the lines of a block apply, or the criterion that leaves that open. */
type BlockState = boolean | string;

const SYSTEM_FOLDER =
  process.platform === 'win32' ? join(process.env.PROGRAMDATA ?? 'C:\\ProgramData', 'ssh') : '/etc/ssh';
/** As in OpenSSH. */
const MAX_INCLUDE_DEPTH = 16;

export const userSshFolder = (): string => join(homedir(), '.ssh');
export const systemSshFile = (name: string): string => join(SYSTEM_FOLDER, name);

export function localUser(): string {
  return tryOrUndefined(() => userInfo().username) ?? process.env.USER ?? '';
}

export function isKeyword({ keyword }: SshSetting, name: string): boolean {
  return keyword.toLowerCase() === name.toLowerCase();
}

/**
 * The settings for a host, in the order in which `ssh` meets them. The library only splits the lines: its own
 * evaluation skips `Include`, and runs the commands of `Match exec`.
 */
export async function readSshConfig(
  { host, user }: { host: string; user?: string },
  files: readonly string[] = [join(userSshFolder(), 'config'), systemSshFile('ssh_config')],
): Promise<SshSetting[]> {
  const settings: SshSetting[] = [];
  const soFar = (name: string): string | undefined =>
    settings.find((setting) => isKeyword(setting, name) && !setting.dependsOn)?.value;
  const hostName = (): string => soFar('HostName')?.replaceAll('%h', host) ?? host;
  let wantsFinalPass = false;
  let isFinalPass = false;

  function judgeMatch(words: readonly string[]): BlockState {
    const subjects: Record<string, string> = {
      host: hostName(),
      originalhost: host,
      user: user ?? soFar('User') ?? localUser(),
      localuser: localUser(),
    };
    let state: BlockState = true;
    for (let at = 0; at < words.length; at++) {
      const [, negation, criterion = ''] = /^(!?)(.*)$/s.exec(words[at]?.toLowerCase() ?? '') ?? [];
      const isFlag = ['all', 'final', 'canonical'].includes(criterion);
      const patterns = isFlag ? [] : (words[++at] ?? '').split(',');
      const subject = subjects[criterion];
      wantsFinalPass ||= criterion === 'final';
      if (!isFlag && subject === undefined) state &&= criterion;
      else if (
        (isFlag ? criterion === 'all' || isFinalPass : matchesPatterns(patterns, subject ?? '')) === Boolean(negation)
      )
        state = false;
    }
    return state;
  }

  async function read(file: string, folder: string, outer: BlockState, depth: number): Promise<void> {
    let state = outer;
    const within = (inner: BlockState): BlockState => (inner === true ? outer : inner);
    for (const setting of settingsIn((await readTextLeniently(file).catch(ifMissing)) ?? '', file)) {
      if (isKeyword(setting, 'Host')) state = within(matchesPatterns(setting.words, isFinalPass ? hostName() : host));
      else if (isKeyword(setting, 'Match')) state = within(judgeMatch(setting.words));
      else if (state && isKeyword(setting, 'Include')) {
        if (depth >= MAX_INCLUDE_DEPTH)
          throw troubleAt(file, setting.line, 'the files include one another without end.');
        for (const pattern of setting.words) {
          for (const each of await pathsMatching(resolveUserPath(folder, pattern)))
            await read(each, folder, state, depth + 1);
        }
      } else if (state) settings.push(state === true ? setting : { ...setting, dependsOn: state });
    }
  }

  for (const file of files) await read(file, dirname(file), true, 0);
  if (!wantsFinalPass) return settings;
  // The first pass settles the host's name, even where no line gave one.
  settings.push({ keyword: 'HostName', value: host, words: [host], file: '', line: 0 });
  isFinalPass = true;
  for (const file of files) await read(file, dirname(file), true, 0);
  return settings;
}

/** Line by line, so that an error can name its line. */
function settingsIn(text: string, file: string): SshSetting[] {
  return linesOf(text).flatMap(({ number: line, text }) => {
    if (text === '' || text.startsWith('#')) return [];
    const parsed = tryOrUndefined(() => parse(text)[0]);
    if (parsed?.type !== LineType.DIRECTIVE || !/^[a-z\d]+$/i.test(parsed.param) || !/[\s=]/.test(text)) {
      throw troubleAt(file, line, 'write a setting as a keyword and its value, and close every quote.');
    }
    const words = typeof parsed.value === 'string' ? [parsed.value] : parsed.value.map(({ val }) => val);
    const plain = words.map((word) => word.replace(/^'(.*)'$/, '$1'));
    return { keyword: parsed.param, value: plain.join(' '), words: plain, file, line };
  });
}

async function pathsMatching(pattern: string): Promise<string[]> {
  if (!/[*?]/.test(pattern)) return [pattern];
  const last = basename(pattern);
  const isWanted = (name: string): boolean =>
    matchesPatterns([last], name) && name.startsWith('.') === last.startsWith('.');
  const inFolder = async (folder: string): Promise<string[]> =>
    (await namesIn(folder))
      .filter(isWanted)
      .sort()
      .map((name) => join(folder, name));
  return (await Promise.all((await pathsMatching(dirname(pattern))).map(inFolder))).flat();
}
