const TOOL_PREFIX = /^(?:css|sc|jsx|svelte|astro|emotion|styled|ng|tw)-|^(?:jss|makeStyles|ember\d)/;
const MODULE_CLASS = /^([a-z][a-z-]*_+[a-z][a-z-]*_{2,3})[\w-]{5,8}$|^(_[a-z][a-z-]*_)[a-z\d]{5}_\d+$/i;
const NUMBERED = /(?:^|[-_])(?:post|item|story|entry|article|node|id|day|week)[-_]?\d+$/i;

/** Whether any word of a name or value looks machine-generated. `h2`, `level3` and `addToCart` do not. */
export function looksRandom(text: string): boolean {
  return text.split(/[-_: ]+/).some((word) => {
    if (/\d/.test(word)) return !/^(?:[a-z]{1,2}\d|[a-z]{3,}\d\d?|\d{1,3}|(?:19|20)\d\d)$/i.test(word);
    const camelParts = word.split(/(?<=[a-z])(?=[A-Z][a-z])/);
    const hasShortParts = camelParts.length > 1 && (word.length < 3 * camelParts.length || camelParts[0]?.length === 1);
    return camelParts.some(
      (part) =>
        !/^(?:\p{Lu}?\p{Ll}*|\p{Lu}+)$/u.test(part) ||
        /[^\Waeiouy]{6}|^[^\Waeiouy]{5}$/i.test(part) ||
        (hasShortParts && !/[aeiouy]/i.test(part)),
    );
  });
}

/** Of a CSS module's class, the part before the hash, which outlasts a build: `Card_title__` of `Card_title__x7Yz2`. */
export function moduleStem(className: string): string | undefined {
  const stem = MODULE_CLASS.exec(className)?.slice(1).join('');
  // `day_cell__booked` has the same shape.
  return stem && /[A-Z\d]/.test(className.slice(stem.length)) ? stem : undefined;
}

/** Whether a build tool or a server generated this class name or id, so that it may change at any time. */
export function isGenerated(name: string): boolean {
  return TOOL_PREFIX.test(name) || moduleStem(name) !== undefined || NUMBERED.test(name) || looksRandom(name);
}
