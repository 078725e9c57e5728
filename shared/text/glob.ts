import picomatch from 'picomatch/posix.js';
import { escapeRegExp } from './escape.ts';

/** Tests a path whose parts are joined by `/`, with no slash at its start. */
export type PathMatcher = (path: string) => boolean;

/** Splits `*.gif,*.jpg` or `*.GIF;*.JPG`, but not inside the braces of `*.{gif,jpg}`. */
export function splitGlobs(text: string): string[] {
  return (text.match(/(?:\{[^{}]*\}|[^,;])+/g) ?? []).map((glob) => glob.trim()).filter(Boolean);
}

/**
 * As in .gitignore: a glob with a slash at its start or inside counts from the top, any other matches at every depth,
 * and a folder's match covers all that is in it. No globs match nothing.
 */
export function globMatcher(globs: readonly string[], { ignoreCase = false } = {}): PathMatcher {
  const patterns = globs.flatMap((typed) => {
    const glob = typed.replaceAll('\\', '/').replace(/\/+$/, '');
    // In a file's name these are plain characters, but picomatch would pass them on to its regular expression.
    const plain = glob.replace(/^\.?\//, '').replace(/[()|"]/g, '\\$&');
    const anchored = glob.includes('/') ? plain : `**/${plain}`;
    return plain ? [anchored, `${anchored}/**`] : [];
  });
  const matches = picomatch(patterns, { dot: true, nocase: ignoreCase, nonegate: true, noextglob: true });
  return (path) => matches(path);
}

/** Only `*` and `?` are special, letter case does not count, `*.*` is everything and `*.` is a name without a suffix. */
export function dosMatcher(wildcards: readonly string[]): PathMatcher {
  const patterns = wildcards.map((wildcard) => {
    const [, stem = '', ending = ''] = /^(.*?)(\.\*|\.)?$/s.exec(wildcard.replaceAll('\\', '/')) ?? [];
    const character = ending === '.' ? '[^/.]' : '[^/]';
    const source = stem.replace(/\*+|./gs, (part) => {
      if (part === '?') return character;
      return part.startsWith('*') ? `${character}*` : escapeRegExp(part);
    });
    return new RegExp(`(?:^|/)${source}${ending === '.*' ? '(?:\\.[^/]*)?' : ''}$`, 'iu');
  });
  return (path) => patterns.some((pattern) => pattern.test(path));
}

/** The name that DOS's `COPY name wildcard` would give: `a.txt` and `*.bak` make `a.bak`. */
export function dosRename(name: string, wildcard: string): string {
  if (!/[*?]/.test(wildcard)) return wildcard;
  if (wildcard === '*') return name;
  const halves = (text: string): string[] => /^(.+)\.([^.]*)$/s.exec(text)?.slice(1) ?? [text, ''];
  const old = halves(name);
  return halves(wildcard)
    .map((half, index) =>
      half.replace(/[*?]/g, (mark, at: number) => old[index]?.slice(at, mark === '?' ? at + 1 : undefined) ?? ''),
    )
    .filter(Boolean)
    .join('.');
}
