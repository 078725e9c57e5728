import { count } from '../text/format.ts';
import { Trouble } from '../trouble.ts';

/** How long one expression may work on one text. */
export const MATCH_MS = 1500;
export const MAX_MATCHES = 100_000;

/** A RegExp will do. Matching is always global. */
export interface RegexPattern {
  readonly source: string;
  readonly flags: string;
  /** Tried first, and only where the last match ended. It stands in for Perl's `\G`. */
  readonly resumed?: string;
}

/** The start and end offsets of a match, then those of each group, or -1 for a group that took no part. */
export type RegexMatch = readonly number[];

/** Runs a user's expression. It may throw `runaway-regex` or `too-many-matches`. */
export type RegexMatcher = (pattern: RegexPattern, text: string) => Promise<RegexMatch[]>;

/** Matches with no time limit. Users' expressions must go through a RegexMatcher. */
export function findMatches({ source, flags, resumed }: RegexPattern, text: string): RegexMatch[] {
  const common = `${flags.replace(/[dgy]/g, '')}d`;
  const anywhere = new RegExp(source, `${common}g`);
  const onward = resumed === undefined ? undefined : new RegExp(resumed, `${common}y`);
  const matches: RegexMatch[] = [];
  for (let from = 0; from <= text.length; ) {
    anywhere.lastIndex = from;
    if (onward) onward.lastIndex = from;
    const found = onward?.exec(text) ?? anywhere.exec(text);
    if (!found?.indices) break;
    const match: number[] = [];
    for (const span of found.indices) match.push(span?.[0] ?? -1, span?.[1] ?? -1);
    if (matches.push(match) > MAX_MATCHES) throw tooManyMatches();
    from = found.index + found[0].length;
    if (found[0] === '') from += (text.codePointAt(from) ?? 0) > 0xffff ? 2 : 1;
  }
  return matches;
}

export function tooManyMatches(): Trouble {
  return new Trouble('too-many-matches', `It matches more than ${count(MAX_MATCHES, 'time')}. Make it narrower.`);
}

export function runawayRegex(): Trouble {
  return new Trouble(
    'runaway-regex',
    `The regex took too long and was stopped after ${MATCH_MS / 1000} seconds. ` +
      'Look for a repeat inside a repeat, such as (.*)+, or for several .* in a row.',
  );
}
