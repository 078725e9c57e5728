import { escapeRegExp } from '../../../shared/text/escape.ts';

/** OpenSSH's pattern lists: `*` and `?` are wildcards, and a match of a `!pattern` overrules all others. */
export function matchesPatterns(patterns: readonly string[], name: string): boolean {
  const matches = (pattern: string): boolean => {
    if (!/[*?]/.test(pattern)) return pattern.toLowerCase() === name.toLowerCase();
    const source = pattern.replace(/\*+|./gs, (part) =>
      part[0] === '*' ? '.*' : part === '?' ? '.' : escapeRegExp(part),
    );
    return new RegExp(`^${source}$`, 'i').test(name);
  };
  return !patterns.some((pattern) => pattern.startsWith('!') && matches(pattern.slice(1))) && patterns.some(matches);
}
