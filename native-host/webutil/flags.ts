import { existsSync } from 'node:fs';
import { inAnyCase, isFolder } from './local-path.ts';
import type { BlockCondition } from './parse.ts';

export const sameFlag = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** Whether a block is to run: its flag may be an argument, a word of the WEBUTIL variable, or a file that exists now. */
export function shouldRun({ flag, path, negated }: BlockCondition, args: readonly string[]): boolean {
  const variable = (process.env.WEBUTIL ?? '').trim();
  const given = [...args, variable, ...variable.split(/[\s,;]+/)];
  const file = inAnyCase(path);
  return (given.some((each) => sameFlag(each, flag)) || (existsSync(file) && !isFolder(file))) !== negated;
}
