import { tryOrUndefined } from '../try-or-undefined.ts';
import { matcher } from './select.ts';
import { kindOf } from './selector-kind.ts';

/** A name such as `dc:creator`, or a part of a selector that may hold one as mere text. */
const PREFIXED_NAME = /\[.*?]|:i?contains\(.*?\)|\\.|(?<![\w.#:-])([\w-]+):([\w-]+)(?![\w(-])/g;

/**
 * Makes CSS read `dc:creator` as the name of an XML element, and not as a pseudo-class. What can be either, such as
 * `atom:link` and `item:first-child`, matches both ways.
 */
export function escapePrefixedNames(selector: string, isPrefix = (_name: string): boolean => true): string {
  if (kindOf(selector) !== 'CSS') return selector;
  return selector.replace(PREFIXED_NAME, (match, prefix?: string, name?: string) => {
    if (!prefix || !isPrefix(prefix)) return match;
    const escaped = `${prefix}\\:${name}`;
    return tryOrUndefined(() => matcher(match)) ? `:is(${escaped}, ${match})` : escaped;
  });
}
