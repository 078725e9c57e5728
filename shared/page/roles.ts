/** What a tag or a class name does to the reading of a page, as bits. */
export const UNSEEN = 1;
export const BOX = 2;
export const WIDGET = 4;
/** Its children are a fallback that nobody sees. */
export const CLOSED = 8;
export const CONTROL = 16;
export const STRUCK = 32;
export const BOLD = 64;
export const LINES = 128;
/** Unseen, unless an attribute shows it. */
export const FOLDED = 256;
/** Empty, it parts the records before it from those after. */
export const DIVIDER = 512;
/** Its text stands above or below the line. */
export const SHIFTED = 1024;

const TAGS: readonly [role: number, tags: string][] = [
  [
    UNSEEN,
    'head title desc metadata defs symbol script style noscript noframes noembed iframe frame embed datalist rp',
  ],
  [
    BOX,
    `address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main marquee menu nav ol optgroup option p plaintext
    pre search section select summary table tbody td text tfoot th thead tr ul xmp`,
  ],
  [WIDGET, 'img picture video audio svg input textarea option optgroup progress meter'],
  [CLOSED, 'video audio progress meter object canvas'],
  [CONTROL, 'a button input select textarea option optgroup fieldset'],
  [STRUCK, 's strike del'],
  [FOLDED, 'template dialog'],
  [DIVIDER, 'hr'],
  [SHIFTED, 'sup sub'],
  [BOLD, 'b strong'],
  [LINES, 'pre listing plaintext xmp'],
];

const TAG_ROLES = new Map<string, number>();
for (const [role, tags] of TAGS) {
  for (const tag of tags.split(/\s+/)) TAG_ROLES.set(tag, (TAG_ROLES.get(tag) ?? 0) | role);
}

/** An icon that says yes or no. The many others only adorn their words. */
export const TELLING_ICON =
  /(?:(?:^|\s)(?:fa|bi|mdi|\w*icon)-+|#(?:[\w-]*-)?)((?:check|tick|times|x(?:mark)?|cross|ban|(?:un)?lock|warning|exclamation)\b[\w-]*)/;
const RECORD_NAME = /(?:^|[\s_-])(?:card|item|tile|chip)(?:\s|$)|^tag$/;

/** Style sheets are not read, but some class names leave no doubt of what they do. */
const CLASSES: readonly [role: number, names: RegExp][] = [
  [BOX, RECORD_NAME],
  [STRUCK, /(?:^|\s)(?:(?:text-(?:decoration-)?)?line-through|strike(?:-?through)?)(?:\s|$)/],
  [DIVIDER, /(?:^|[\s_-])(?:divider|separator|sep|spacer)(?:\s|$)/],
  [WIDGET, TELLING_ICON],
];

export function tagRoles(tag: string): number {
  return TAG_ROLES.get(tag) ?? (tag.includes('-') && RECORD_NAME.test(tag) ? BOX : 0);
}

export function classRoles(className: string): number {
  return CLASSES.reduce((roles, [role, names]) => (names.test(className) ? roles | role : roles), 0);
}
