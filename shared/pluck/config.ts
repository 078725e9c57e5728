import { LIMITS } from '../limits.ts';
import { parseWebUrl, withoutLogin } from '../net/address.ts';
import type { Login } from '../net/fetcher.ts';
import { loginOf } from '../net/fetcher.ts';
import { parseRendered } from '../render/choice.ts';
import { type Step, type StepSecrets, splitSecrets } from '../render/steps/step.ts';
import { formatStep, parseStep } from '../render/steps/syntax.ts';
import { knownKey, type Line, linesOf, troubleAt } from '../text/user-file.ts';
import { messageOf } from '../trouble.ts';
import { unlessEmpty } from '../unless-empty.ts';
import { splitKeywords } from './result.ts';
import { FIELD_NAME, type PluckTarget, type Recipe, TARGET_NAME } from './target.ts';
import { safeLine } from './values.ts';

const KEYS = [
  'name',
  'url',
  'regex',
  'fields',
  'user',
  'pass',
  'title',
  'select',
  'field',
  'pages',
  'include',
  'exclude',
  'rendered',
  'step',
] as const;
type ConfigKey = (typeof KEYS)[number];
const REPEATABLE: readonly ConfigKey[] = ['field', 'include', 'exclude', 'step'];
/** Only these may end in a comment. In a regex or a password, `#` is part of the value. */
const COMMENTED: readonly ConfigKey[] = ['name', 'url', 'fields', 'user', 'pages', 'rendered'];

/** How a target's page is loaded. */
interface PageLoading {
  /** Undefined lets Sitewake decide. */
  readonly rendered?: boolean;
  readonly steps?: Step[];
  readonly stepSecrets?: StepSecrets;
}

export interface ConfigStanza extends PageLoading {
  readonly target: PluckTarget;
  readonly login: Partial<Login>;
  /** The line of the regex or selector, for messages. */
  readonly line: number;
}

interface ConfigLine extends Line {
  readonly key: ConfigKey;
}

/** webpluck has two files, which are easily given in each other's place. A regex may hold any tag, so its line does not count. */
export function kindOfFile(text: string): 'configuration' | 'template' | undefined {
  const first = linesOf(text).find((line) => line.text !== '' && !line.text.startsWith('#'))?.text ?? '';
  if (/^name\s/i.test(first) && /(?:^|\s)url\s+\w+:/i.test(text)) return 'configuration';
  return /<pluck\s/i.test(text) ? 'template' : undefined;
}

/** Reads webpluck's configuration. `file` names it in messages. A faulty regex fails its own target alone, later. */
export function parseConfig(text: string, file: string): ConfigStanza[] {
  const groups: ConfigLine[][] = [];
  for (const { number, text: line } of linesOf(text).flatMap(splitOneLineStanza)) {
    if (line === '' || line.startsWith('#')) continue;
    const [, word = '', value = ''] = /^(\S+)\s*(.*)$/s.exec(line) ?? [];
    const key = knownKey(word, KEYS, file, number);
    if (key === 'name') groups.push([]);
    const entries = groups.at(-1);
    if (!entries) throw troubleAt(file, number, `"${key}" comes before any name. Start each target with a name line.`);
    if (!REPEATABLE.includes(key) && entries.some((entry) => entry.key === key)) {
      throw troubleAt(file, number, `"${entries[0]?.text}" already has a ${key} line. Is a name line missing?`);
    }
    entries.push({ key, number, text: COMMENTED.includes(key) ? value.replace(/\s#.*/s, '').trimEnd() : value });
  }
  const seen = new Map<string, number>();
  return groups.map((entries) => {
    const { text: name, number } = entries[0] as ConfigLine;
    // Each name is a file's name too, and many disks ignore letter case.
    const earlier = seen.get(name.toLowerCase());
    if (earlier) throw troubleAt(file, number, `the name "${name}" is already used on line ${earlier}.`);
    seen.set(name.toLowerCase(), number);
    return readStanza(entries, file);
  });
}

/** Copies of the manual show each stanza on one line, and people paste them. */
function splitOneLineStanza({ number, text }: Line): Line[] {
  if (!/^name\s+\S+\s+url\s/i.test(text)) return [{ number, text }];
  const words = text.split(/(?<=\s)(?=\S)/);
  const last: string[] = [];
  while (words.length > 5 && /^(?:fields|user|pass)\s+$/i.test(words.at(-2) ?? ''))
    last.push(words.splice(-2).join(''));
  const lines = [words.splice(0, 2).join(''), words.splice(0, 2).join(''), words.join(''), ...last];
  return lines.map((line) => ({ number, text: line.trim() }));
}

function readStanza(entries: readonly ConfigLine[], file: string): ConfigStanza {
  const all = (key: ConfigKey): ConfigLine[] => entries.filter((entry) => entry.key === key && entry.text !== '');
  const one = (key: ConfigKey): string | undefined => all(key)[0]?.text;
  const lineOf = (key: ConfigKey): number => (all(key)[0] ?? (entries[0] as ConfigLine)).number;
  function fail(key: ConfigKey, problem: string): never {
    throw troubleAt(file, lineOf(key), problem);
  }
  const fieldName = (key: ConfigKey, name: string): string =>
    FIELD_NAME.test(name) ? name : fail(key, `"${name}" cannot name a field. Use letters and digits, as in title:url.`);

  const name = one('name') ?? '';
  if (!TARGET_NAME.test(name)) fail('name', `"${name}" cannot name a target. Use up to 60 letters, digits, - and _.`);
  if (one('regex') && one('select')) fail('select', `"${name}" has both a regex and a select line. Keep one.`);
  if (one('fields') && !one('regex')) fail('fields', `"${name}" has fields but no regex.`);
  if (one('field') && !one('select')) fail('field', `"field" needs a select line. Did you mean "fields"?`);
  const pages = one('pages');
  if (pages && !(/^\d+$/.test(pages) && Number(pages) >= 1 && Number(pages) <= LIMITS.pluckPages)) {
    fail('pages', `pages should be a whole number from 1 to ${LIMITS.pluckPages}, not "${pages}".`);
  }
  if (pages && !one('regex') && !one('select')) fail('pages', `"pages" needs a regex or a select line.`);

  const written = one('url') ?? fail('url', `"${name}" has no url line.`);
  let address: { url: string; login: Partial<Login> };
  try {
    address = readAddress(written);
  } catch (error) {
    fail('url', messageOf(error));
  }
  const parts = all('field').map(({ text }) => {
    const [field = ''] = text.split(/\s/, 1);
    return { name: fieldName('field', field), from: text.slice(field.length).trim() };
  });
  function parsed<Value>(key: ConfigKey, parse: (text: string) => Value): Value[] {
    return all(key).map(({ text, number }) => {
      try {
        return parse(text);
      } catch (error) {
        throw troubleAt(file, number, `${key}: ${messageOf(error)}`);
      }
    });
  }
  const [rendered] = parsed('rendered', parseRendered);
  if (rendered === false && one('step')) fail('step', 'a step needs the page to be drawn. Remove "rendered no".');
  return {
    ...(rendered !== undefined && { rendered }),
    ...splitSecrets(parsed('step', parseStep), address.url),
    target: {
      name,
      title: one('title'),
      url: address.url,
      regex: one('regex'),
      fields: one('fields')
        ?.replace(/:$/, '')
        .split(':')
        .map((field) => fieldName('fields', field.trim())),
      selector: one('select'),
      parts: unlessEmpty(parts),
      pages: pages ? Number(pages) : undefined,
      include: unlessEmpty(all('include').flatMap(({ text }) => splitKeywords(text))),
      exclude: unlessEmpty(all('exclude').flatMap(({ text }) => splitKeywords(text))),
    },
    login: { user: one('user') ?? address.login.user, password: one('pass') ?? address.login.password },
    line: lineOf(one('select') ? 'select' : 'regex'),
  };
}

/** A login in the address moves out of it, so that it reaches no message, export or plucked link. */
function readAddress(written: string): { url: string; login: Partial<Login> } {
  const url = (/^(?:ftps?|gopher|news|nntp):/i.test(written) && URL.parse(written)) || parseWebUrl(written);
  const { user, password } = loginOf(url) ?? {};
  return { url: withoutLogin(url.href), login: { user: user || undefined, password: password || undefined } };
}

function writeLines(lines: readonly (readonly [ConfigKey, string | undefined])[]): string {
  return lines.map(([key, value]) => (value ? `${key.padEnd(7)} ${value}\n` : '')).join('');
}

export function recipeLines({ regex, fields, selector, parts = [] }: Recipe): string {
  return writeLines([
    ['regex', regex && onOneLine(regex)],
    ['fields', regex && fields?.join(':')],
    ['select', selector && safeLine(selector)],
    ...parts.map((part) => ['field', selector && safeLine(`${part.name} ${part.from}`)] as const),
  ]);
}

/** One stanza. Logins and the secrets of steps are never written. */
export function writeStanza(target: PluckTarget, { rendered, steps = [] }: PageLoading = {}): string {
  const { name, title, url, pages, include, exclude } = target;
  const head = writeLines([
    ['name', name],
    ['title', title && safeLine(title)],
    ['url', url],
  ]);
  const options = writeLines([
    ['pages', pages?.toString()],
    ['include', include && safeLine(include.join(', '))],
    ['exclude', exclude && safeLine(exclude.join(', '))],
    ['rendered', rendered ? 'yes' : undefined],
    ...steps.map((step) => ['step', safeLine(formatStep(step, url))] as const),
  ]);
  return head + recipeLines(target) + options;
}

/** Lines are trimmed when they are read, so an empty `(?#)` protects a leading or trailing space. */
function onOneLine(regex: string): string {
  return regex.replace(/[\r\n]/g, (end) => (end === '\n' ? '\\n' : '\\r')).replace(/^(?=\s)|(?<=\s)$/g, '(?#)');
}
