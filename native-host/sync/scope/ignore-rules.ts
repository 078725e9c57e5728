import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { decodeUserFile, troubleAt } from '../../../shared/text/user-file.ts';
import { parentOf } from '../state/tree.ts';

export const IGNORE_FILE = '.sitewakeignore';

/**
 * The rules in a file like `.gitignore`. Unlike git it overlooks indentation, and reads `drafts\old` as a path, since
 * either would silently publish what was meant to stay.
 */
export function readIgnoreRules(bytes: Uint8Array, file: string): string[] {
  return decodeUserFile(bytes, file)
    .split(/\r\n?|\n/)
    .flatMap((line, index) => {
      if (line.includes('\0')) throw troubleAt(file, index + 1, 'this is not text. Save the file as UTF-8.');
      const rule = line
        .trimStart()
        .replace(/(?<![\\\s])\s+$/, '')
        .replace(/\\(.?)/gu, (escaped, next) => (/^[\p{L}\p{N}_.]?$/u.test(next) ? `/${next}` : escaped));
      return rule === '' || rule.startsWith('#') ? [] : withoutDotSlash(rule);
    });
}

/** An option's pattern may also hold `{a,b}` and backslashes between folders, and is never a comment. */
export function rulesOfPattern(pattern: string): string[] {
  const [, before, choices, after] = /^(.*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  if (choices) return choices.split(',').flatMap((choice) => rulesOfPattern(before + choice + after));
  const rule = pattern.replace(/(?!^\\[!#])\\/g, '/').replace(/\{(\w)\.\.(\w)\}/g, '[$1-$2]');
  return [withoutDotSlash(rule).replace(/^#/, '\\#')];
}

function withoutDotSlash(rule: string): string {
  return rule.replace(/^(!?)\.\//, '$1/');
}

/** A rule of the ignore file in `folder`, as one that counts from the top. */
function fromTop(rule: string, folder: string): string {
  const [, negation, body = ''] = /^(!?)(.*)$/s.exec(rule) ?? [];
  const below = /\/./.test(body) ? body.replace(/^\//, '') : `**/${body}`;
  return folder ? `${negation}/${folder.replace(/[\\*?[\]]/g, '\\$&')}/${below}` : rule;
}

/**
 * Tests paths against the ignore files in and below `top`, and then against `given`. The last rule that matches
 * decides. Each file is read when a path in its folder is first tested.
 */
export function ignoreMatcher(top: string, given: readonly string[]): (path: string, isFolder: boolean) => boolean {
  interface FolderRules {
    readonly fromFiles: readonly string[];
    readonly matcher?: Ignore;
  }
  const compile = (fromFiles: readonly string[]): FolderRules => {
    const rules = [...fromFiles, ...given].map((rule) => rule.normalize());
    const matcher = rules.length > 0 ? ignore({ ignoreCase: false, allowRelativePaths: true }).add(rules) : undefined;
    return { fromFiles, matcher };
  };
  const byFolder = new Map<string, FolderRules>();
  const rulesIn = (folder: string): FolderRules => {
    const known = byFolder.get(folder);
    if (known) return known;
    const above = folder ? rulesIn(parentOf(folder)) : compile([]);
    const file = join(top, folder, IGNORE_FILE);
    const own = existsSync(file) ? readIgnoreRules(readFileSync(file), file).map((rule) => fromTop(rule, folder)) : [];
    const rules = own.length > 0 ? compile([...above.fromFiles, ...own]) : above;
    byFolder.set(folder, rules);
    return rules;
  };
  // A fault in the top file stops the run before anything is scanned.
  rulesIn('');
  return (path, isFolder) =>
    rulesIn(parentOf(path)).matcher?.ignores(path.normalize() + (isFolder ? '/' : '')) ?? false;
}
