import { getOrCreate } from '../../get-or-create.ts';
import type { Passage } from '../read/passage.ts';
import { type Token, tokensOf } from '../read/tokens.ts';
import { changedRole } from './position.ts';
import type { Difference } from './word-diff.ts';

/** Words that only changed their role come out as removed and added. This joins the two, and names both roles. */
export function withRolesNamed(differences: Difference[]): Difference[] {
  const removed = new Map<string, Difference[]>();
  for (const each of differences.toReversed())
    if (each.before && !each.after) getOrCreate(removed, each.before.key, () => []).push(each);
  if (removed.size === 0) return differences;
  const joined = new Set<Difference | undefined>();
  const named = differences.map((difference) => {
    const { after } = difference;
    const twins = after && !difference.before ? removed.get(after.key) : undefined;
    const before = twins?.at(-1)?.before;
    const roles = before && after && changedRole(before.block, after.block);
    if (!roles) return difference;
    joined.add(twins?.pop());
    const replacement = {
      removed: [roleToken(before, roles[0])],
      added: [roleToken(after, roles[1])],
      at: tokensOf(after).length,
    };
    return { before, after, replacements: [replacement] };
  });
  return named.filter((difference) => !joined.has(difference));
}

function roleToken({ block: { raw } }: Passage, label: string): Token {
  const range = { key: `⟦${label}⟧`, label, start: 0, end: raw.trimEnd().length };
  return { ...range, annotation: { ...range, kind: 'state' } };
}
