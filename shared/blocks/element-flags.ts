/** Bit flags for how a tag or a class name affects the reading of a page. */
export const NOT_RENDERED = 1;
export const BOX = 2;
export const REPLACED = 4;
/** Its children are fallback content, which browsers do not show. */
export const HAS_FALLBACK = 8;
export const CONTROL = 16;
export const STRUCK = 32;
export const BOLD = 64;
export const PREFORMATTED = 128;
/** Hidden unless an attribute, such as `open`, shows it. */
export const HIDDEN_BY_DEFAULT = 256;
/** When empty, it separates the records before it from those after it. */
export const DIVIDER = 512;
export const SUB_SUP = 1024;
/** It shows another document. */
export const FRAME = 2048;

const TAGS: readonly [flag: number, tags: string][] = [
  [NOT_RENDERED, 'head title desc metadata defs symbol script style noframes noembed datalist rp'],
  [
    BOX,
    `address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main marquee menu nav ol optgroup option p plaintext
    pre search section select summary table tbody td text tfoot th thead tr ul xmp`,
  ],
  [REPLACED, 'img picture video audio svg input textarea option optgroup progress meter noscript'],
  [HAS_FALLBACK, 'video audio progress meter object canvas iframe noscript'],
  [FRAME, 'iframe frame embed object'],
  [CONTROL, 'a button input select textarea option optgroup fieldset'],
  [STRUCK, 's strike del'],
  [HIDDEN_BY_DEFAULT, 'dialog'],
  [DIVIDER, 'hr'],
  [SUB_SUP, 'sup sub'],
  [BOLD, 'b strong'],
  [PREFORMATTED, 'pre listing plaintext xmp'],
];

const TAG_FLAGS = new Map<string, number>();
for (const [flag, tags] of TAGS) {
  for (const tag of tags.split(/\s+/)) TAG_FLAGS.set(tag, (TAG_FLAGS.get(tag) ?? 0) | flag);
}

/** The class or sprite name of an icon that carries a status, such as a tick or a cross. Other icons are decoration. */
export const STATUS_ICON =
  /(?:(?:^|\s)(?:fa|bi|mdi|\w*icon)-+|#(?:[\w-]*-)?)((?:check|tick|times|x(?:mark)?|cross|ban|(?:un)?lock|warning|exclamation)\b[\w-]*)/;
const RECORD_NAME = /(?:^|[\s_-])(?:card|item|tile|chip)(?:\s|$)|^tag$/;

/** Linked style sheets are not read, but some class names leave no doubt of what they do. */
const CLASSES: readonly [flag: number, names: RegExp][] = [
  [BOX, RECORD_NAME],
  [STRUCK, /(?:^|\s)(?:(?:text-(?:decoration-)?)?line-through|strike(?:-?through)?)(?:\s|$)/],
  [DIVIDER, /(?:^|[\s_-])(?:divider|separator|sep|spacer)(?:\s|$)/],
  [REPLACED, STATUS_ICON],
];

export function tagFlags(tag: string): number {
  return TAG_FLAGS.get(tag) ?? (tag.includes('-') && RECORD_NAME.test(tag) ? BOX : 0);
}

export function classFlags(className: string): number {
  return CLASSES.reduce((flags, [flag, names]) => (names.test(className) ? flags | flag : flags), 0);
}
