import { type Anchor, anchorsOf, type Link, type PageLinks } from '../../links/find-links.ts';
import { pathOf } from '../scope.ts';
import {
  ACTION_PHRASE,
  LOG_OUT,
  OBJECTS,
  STOP_WORDS,
  STRONG_VERBS,
  UNSPACED_ACTION,
  WEAK_VERBS,
  wordsIn,
} from './action-words.ts';

const COMMAND = /[?&](?:action|do|op|cmd|task)=(?!(?:view|show|display|read|list|history|download|print)\w*(?:&|$))/i;
const TOKEN = /[?&;][\w-]*(?:token|nonce|csrf|xsrf|sesskey|formhash|form_key|auth(?!or)|secret|\bhash)[\w-]*=[^&]/i;
const SCRIPTED = /\s(?:data-(?:turbo-)?(?:method|confirm)|hx-(?:post|put|patch|delete))\b|\bconfirm\(/i;
const NOFOLLOW = /\srel\s*=[^=>]*\bnofollow\b/i;
const TOOLTIP = /\s(?:title|aria-label)\s*=\s*["']([^"']*)/i;
const ASSET_NAME = /\/[^/]*\.(?:png|gif|svg|jpe?g|webp|css|js)(?:\?.*)?$/i;
const SCRIPT_SUFFIX = /\.(?:php|aspx?|ashx|jsp|do|action|cgi|pl|cfm)$/i;
const PAGE_SUFFIX = /\.html?$/i;
const RECORD_ID = /^(?:\d+|[\da-f-]{16,})$/i;

/** An address as words. */
interface AddressWords {
  /** The parts of the path, without the file's suffix. */
  readonly segments: readonly string[][];
  /** The names and values of the query. */
  readonly parameters: readonly string[][];
  /** It says which record is meant, as `/post/5` and `?id=5` do. */
  readonly hasId: boolean;
  readonly isScript: boolean;
  /** An `.html` file without a query, such as a manual's page on DELETE. */
  readonly isDocument: boolean;
}

function readAddress(url: string): AddressWords {
  const [path = '', query = ''] = pathOf(url).split('?', 2);
  const decode = (text: string): string => new URLSearchParams(`=${text.replaceAll('&', ' ')}`).get('') ?? '';
  const parts = decode(path.replace(SCRIPT_SUFFIX, '').replace(PAGE_SUFFIX, '')).split(/[/;]/).filter(Boolean);
  return {
    segments: parts.map(wordsIn),
    parameters: query ? query.split(/[&;=]/).flatMap((part) => decode(part).split('/').map(wordsIn)) : [],
    hasId: query !== '' || parts.some((part) => RECORD_ID.test(part)),
    isScript: SCRIPT_SUFFIX.test(path),
    isDocument: query === '' && PAGE_SUFFIX.test(path),
  };
}

const isNumber = (word: string | undefined): boolean => /^\d/.test(word ?? '');

/** The words beside a verb that stands first or last. Undefined when there is no such verb. */
function besideVerb(phrase: readonly string[], verbs: ReadonlySet<string>): string[] | undefined {
  const words = phrase.filter((word) => !STOP_WORDS.has(word) && !isNumber(word));
  if (verbs.has(words[0] ?? '')) return words.slice(1);
  return verbs.has(words.at(-1) ?? '') ? words.slice(0, -1) : undefined;
}

/** A verb with its object, such as "Leave group" or `delete-account`. */
function isCommand(phrase: readonly string[]): boolean {
  const rest = besideVerb(phrase, STRONG_VERBS) ?? besideVerb(phrase, WEAK_VERBS) ?? [];
  const isObject = (word: string): boolean => OBJECTS.has(word) || OBJECTS.has(word.replace(/s$/, ''));
  const text = phrase.join(' ');
  const isRunTogether = OBJECTS.has(/^(?:delete|del|remove|cancel)(\w+)$/.exec(text)?.[1] ?? '');
  return (rest.length > 0 && rest.every(isObject)) || isRunTogether || ACTION_PHRASE.test(text);
}

function segmentActs({ segments, parameters, hasId, isScript, isDocument }: AddressWords, at: number): boolean {
  const words = segments[at] ?? [];
  const hasOwnId = words.some(isNumber);
  const strong = besideVerb(words, STRONG_VERBS) ?? (/^(?:delete|remove)/.test(words[0] ?? '') ? words : undefined);
  const isAlone = strong?.length === 0;
  if (isDocument && at === segments.length - 1) {
    return (isAlone || isCommand(words)) && (hasOwnId || isNumber(segments[at - 1]?.[0]));
  }
  if (isAlone || isCommand(words)) return true;
  // `item_delete.php?id=3` acts, where `/blog/remove-stains` is an article.
  if (strong && strong.length <= 2) return isScript || parameters.length > 0 || isNumber(segments[at + 1]?.[0]);
  if (besideVerb(words, WEAK_VERBS)?.length !== 0) return false;
  return (
    hasId || hasOwnId || (at >= 2 && at === segments.length - 1) || isCommand([...(segments[at - 1] ?? []), ...words])
  );
}

function parameterActs(words: readonly string[]): boolean {
  const strong = besideVerb(words, STRONG_VERBS);
  return (
    (strong !== undefined && strong.length <= 1) || besideVerb(words, WEAK_VERBS)?.length === 0 || isCommand(words)
  );
}

function addressLogsOut(url: string): boolean {
  const { segments, parameters } = readAddress(url.replace(ASSET_NAME, '/'));
  return [...segments, ...parameters].some((words) => LOG_OUT.test(words.join(' ')));
}

function labelLogsOut(label: string): boolean {
  return label.length < 40 && LOG_OUT.test(wordsIn(label).join(' '));
}

export function logsOut({ url, label }: Anchor): boolean {
  return labelLogsOut(label) || addressLogsOut(url);
}

/** Requesting it with the user's login might change something. */
export function mayHaveSideEffects(url: string, needed: boolean): boolean {
  if (addressLogsOut(url)) return true;
  if (needed) return false;
  if (COMMAND.test(url) || TOKEN.test(url)) return true;
  const address = readAddress(url);
  return address.segments.some((_, at) => segmentActs(address, at)) || address.parameters.some(parameterActs);
}

function labelActs(label: string, url: string): boolean {
  if (labelLogsOut(label) || UNSPACED_ACTION.test(label)) return true;
  const words = wordsIn(label);
  const [strong, weak] = [besideVerb(words, STRONG_VERBS), besideVerb(words, WEAK_VERBS)];
  if (!strong && !weak && !isCommand(words)) return false;
  const { segments, hasId, isDocument } = readAddress(url);
  // Manuals write a keyword such as DELETE in capitals.
  if (isDocument) return label !== label.toUpperCase() && (strong?.length === 0 || isCommand(words));
  if (strong?.length === 0 || isCommand(words)) return true;
  // An article's address repeats its title.
  if (strong) return strong.length <= (hasId ? 3 : 1) && segments.at(-1)?.join() !== words.join();
  return weak?.length === 0 && (hasId || segments.length > 1);
}

function anchorActs({ url, tag, label }: Anchor): boolean {
  return SCRIPTED.test(tag) || labelActs(label, url) || labelActs(TOOLTIP.exec(tag)?.[1] ?? '', url);
}

/** Why a crawl with the user's login must not follow a link, judging by its label and markup. */
export function skipHintOf(page: PageLinks, link: Link): 'action' | 'nofollow' | undefined {
  if (link.needed) return undefined;
  const anchors = anchorsOf(page, link);
  if (anchors.some(anchorActs)) return 'action';
  return page.nofollow || anchors.some(({ tag }) => NOFOLLOW.test(tag)) ? 'nofollow' : undefined;
}
