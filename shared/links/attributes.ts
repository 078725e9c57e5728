import { attributeKeyword, type Tag } from '../html/tag.ts';
import type { LinkKind } from './reference.ts';

/** What an attribute holds: one address of some kind, or a syntax with addresses in it. */
export type AttributeContent = LinkKind | 'srcset' | 'css' | 'html' | 'refresh' | 'handler';
type AttributeRule = AttributeContent | ((tag: Tag, value: string) => AttributeContent | undefined);

const RELATIONS: readonly (readonly [RegExp, LinkKind])[] = [
  [/\bstylesheet\b/, 'style'],
  [/icon\b|\bapple-touch-startup-image\b/, 'image'],
  [/\bmodulepreload\b/, 'module'],
  [/\bmanifest\b/, 'file'],
  [
    /\b(?:next|prev(?:ious)?|first|last|up|home|start|top|index|contents|search|help|alternate|author|copyright)\b/,
    'page',
  ],
];
const PRELOADS: readonly LinkKind[] = ['style', 'script', 'font', 'image'];

function linkElement(tag: Tag): AttributeContent {
  const rel = attributeKeyword(tag, 'rel');
  // A hint to connect early names a host, which need not have a front page.
  if (/^(?:(?:preconnect|dns-prefetch)\s*)+$/.test(rel)) return 'other';
  const kind = RELATIONS.find(([words]) => words.test(rel))?.[1];
  if (kind || !/\bpre(?:load|fetch)\b/.test(rel)) return kind ?? 'other';
  return PRELOADS.find((each) => each === attributeKeyword(tag, 'as')) ?? (rel.includes('preload') ? 'file' : 'page');
}

const script: AttributeRule = (tag) => (attributeKeyword(tag, 'type') === 'module' ? 'module' : 'script');
const svgHref = (rule: AttributeRule): Record<string, AttributeRule> => ({ href: rule, 'xlink:href': rule });

/** A GET form that leads to a static page, such as a manual's `search.html`, works in a copy too. */
const form: AttributeRule = (tag, action) =>
  attributeKeyword(tag, 'method') !== 'post' && /\.html?$/i.test(action) ? 'page' : 'other';

const BY_TAG: Readonly<Record<string, Readonly<Record<string, AttributeRule>>>> = {
  a: svgHref('page'),
  area: { href: 'page' },
  link: { href: linkElement, imagesrcset: 'srcset' },
  script: { src: script, ...svgHref(script) },
  img: { src: 'image', srcset: 'srcset', lowsrc: 'image', longdesc: 'other' },
  source: { src: 'media', srcset: 'srcset' },
  video: { src: 'media', poster: 'image' },
  audio: { src: 'media' },
  bgsound: { src: 'media' },
  track: { src: 'media' },
  frame: { src: 'frame' },
  iframe: { src: 'frame', srcdoc: 'html' },
  embed: { src: 'file' },
  object: { data: 'file' },
  param: { value: (tag) => (/^(?:movie|src|filename)$/.test(attributeKeyword(tag, 'name')) ? 'file' : undefined) },
  input: { src: 'image', formaction: 'other' },
  button: { formaction: 'other' },
  form: { action: form },
  meta: { content: (tag) => (attributeKeyword(tag, 'http-equiv') === 'refresh' ? 'refresh' : undefined) },
  image: { src: 'image', ...svgHref('image') },
  'amp-img': { src: 'image', srcset: 'srcset' },
  ...Object.fromEntries(['blockquote', 'q', 'ins', 'del'].map((name) => [name, { cite: 'other' }])),
  ...Object.fromEntries(['body', 'table', 'tr', 'td', 'th'].map((name) => [name, { background: 'image' }])),
  ...Object.fromEntries(['use', 'feimage', 'textpath', 'mpath', 'pattern'].map((name) => [name, svgHref('image')])),
};
const RULES = new Map(Object.entries(BY_TAG).map(([name, rules]) => [name, new Map(Object.entries(rules))]));

const CSS_NAMES = 'style|fill|stroke|filter|mask|clip-path|marker-(?:start|mid|end)';
/** The bracket of a CSS function that may hold an address. Drawings have thousands of colours, which hold none. */
const CSS_CALL = '\\((?<!(?:rgba?|hsla?|var|calc)\\()';
const HAS_CSS_CALL = new RegExp(CSS_CALL);
const PICTURE_WORDS = 'src|bg|background|image|img|poster|thumb|full|large|zoom|original|retina|hi-?res';
const CSS_ATTRIBUTE = new RegExp(`^(?:${CSS_NAMES})$`);
const LAZY_SOURCE = /^data-(?:lazy-?)?(?:src|original|lazy|lazyload|echo)$/;
const LAZY_PICTURE = new RegExp(`^data-.*(?:${PICTURE_WORDS})`);
const PICTURE_FILE = /^[^\t\n {}<>"]+\.(?:png|jpe?g|gif|webp|avif|svg|mp4|webm)(?:[?#][^\t\n {}]*)?$/i;

/** With these attributes, a browser refuses to load a file from disk. */
export const BLOCKS_LOCAL_LOAD = ['integrity', 'crossorigin'];
const { meta: _meta, param: _param, ...TAGS_WITH_LINK_NAMES } = BY_TAG;
const LINK_NAMES = new Set([...Object.values(TAGS_WITH_LINK_NAMES).flatMap(Object.keys), ...BLOCKS_LOCAL_LOAD]);

/** A pattern for the start of each attribute that the rules above may match, in any tag but `<meta>` and `<param>`. */
export const LINK_ATTRIBUTE_START = [
  `(?:${[...LINK_NAMES].join('|')})[^\\w:-]`,
  'on[a-z]{3}',
  `data-[\\w:-]*?(?:${PICTURE_WORDS}|lazy|echo)`,
  `(?:${CSS_NAMES})=(?:"[^"]*?|'[^']*?)${CSS_CALL}`,
].join('|');

/** No standard says which `data-` attributes a script will load, so both the name and the value must suggest a file. */
function lazyContent(tag: Tag, name: string, value: string): AttributeContent | undefined {
  if (/(?:src|bg)-?set$/.test(name)) return /[./]/.test(value) && !/[{}]/.test(value) ? 'srcset' : undefined;
  const source = LAZY_SOURCE.test(name) ? RULES.get(tag.name)?.get('src') : undefined;
  if (source && /[./]/.test(value) && !/[{}]/.test(value))
    return typeof source === 'string' ? source : source(tag, value);
  if (!LAZY_PICTURE.test(name)) return undefined;
  return value.includes('url(') ? 'css' : PICTURE_FILE.test(value) ? 'image' : undefined;
}

export function attributeContent(tag: Tag, name: string, value: string): AttributeContent | undefined {
  if (name === 'class') return undefined;
  if (/^on[a-z]{3}/.test(name) || (name === 'href' && /^javascript:/i.test(value))) return 'handler';
  const rule = RULES.get(tag.name)?.get(name);
  if (rule) return typeof rule === 'string' ? rule : rule(tag, value);
  if (name.startsWith('data-')) return lazyContent(tag, name, value);
  return CSS_ATTRIBUTE.test(name) && HAS_CSS_CALL.test(value) ? 'css' : undefined;
}
