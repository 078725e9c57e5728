import * as v from 'valibot';
import { parseAllDocuments } from 'yaml';
import { troubleAt } from '../../text/user-file.ts';
import { Trouble } from '../../trouble.ts';
import { COOKIES_LOSS, type Draft, type ImportItem, importEach, quoted } from './draft.ts';

const filtersSchema = v.nullish(
  v.union([v.string(), v.array(v.union([v.string(), v.record(v.string(), v.unknown())]))]),
);
const jobSchema = v.looseObject({
  url: v.nullish(v.string()),
  navigate: v.nullish(v.string()),
  name: v.nullish(v.pipe(v.union([v.string(), v.number()]), v.transform(String))),
  tags: v.nullish(v.array(v.pipe(v.unknown(), v.transform(String)))),
  headers: v.nullish(v.record(v.string(), v.unknown())),
  filter: filtersSchema,
  filters: filtersSchema,
});

/** Keys that are carried over, or that ask for what Sitewake does anyway. */
const SETTLED_KEYS = new Set([
  ...Object.keys(jobSchema.entries),
  ...['kind', 'enabled', 'use_browser', 'additions_only', 'max_tries', 'timeout', 'note', 'user_visible_url'],
  ...['ignore_cached', 'ignore_connection_errors', 'ignore_timeout_errors', 'ignore_http_error_codes', 'wait_until'],
]);
const NEEDLESS_FILTERS = new Set(['html2text', 'strip', 'striplines', 'beautify', 'format-json', 'absolute_links']);
const PROGRAMS = new Set(['shellpipe', 'execute', 'diff_tool']);
const REGIONS = new Map<string, (value: string) => string>([
  ['css', (value) => value],
  ['xpath', (value) => `xpath:${value}`],
  ['element-by-id', (value) => (/^[a-z][\w-]*$/i.test(value) ? `#${value}` : `[id=${JSON.stringify(value)}]`)],
  ['element-by-class', (value) => `[class=${JSON.stringify(value)}]`],
  ['element-by-tag', (value) => value],
]);

export function readUrlwatch(text: string, file: string): ImportItem[] {
  const jobs = parseAllDocuments(text, { version: '1.1' }).flatMap((document) => {
    const [error] = document.errors;
    // The rest of the message quotes the file, which may hold passwords.
    if (error) throw troubleAt(file, error.linePos?.[0].line ?? 1, `${error.message.split(' at line ')[0]}.`);
    return document.toJS() ?? [];
  });
  return importEach(jobs, jobSchema, draftOf);
}

function draftOf(job: v.InferOutput<typeof jobSchema>): Draft {
  const url = job.url ?? job.navigate;
  if (!url)
    throw new Trouble('no-url', job.command ? 'It runs a command, which Sitewake never does.' : 'It has no url.');
  const isUsual = (key: string): boolean =>
    /^(?:method=get|encoding=utf-?8|\w+=(?:false|null))$/i.test(`${key}=${job[key]}`);
  const losses = Object.keys(job)
    .filter((key) => !SETTLED_KEYS.has(key) && !isUsual(key))
    .map((key) => (key === 'cookies' ? COOKIES_LOSS : lossOf('setting', key)));
  const draft = { only: [] as string[], exclude: [] as string[], ignoreWords: [] as string[] };

  for (const [name, value] of filtersOf(job.filter ?? job.filters ?? [])) {
    const { selector, path, re, exclude, ...others } = (
      typeof value === 'object' ? (value ?? {}) : { selector: value }
    ) as Record<string, unknown>;
    const argument = String(selector ?? path ?? re ?? '');
    const region = REGIONS.get(name);
    const isPlain = argument !== '' && Object.keys(others).length === 0;
    // A second region would narrow the first, where ours add up.
    if (region && isPlain && draft.only.length === 0) {
      draft.only.push(region(argument));
      if (exclude) draft.exclude.push(region(String(exclude)));
    } else if (name === 'grepi' && /^[\p{L}\p{N} |:-]+$/u.test(argument)) {
      draft.ignoreWords.push(
        ...argument
          .split('|')
          .map((words) => words.trim())
          .filter(Boolean),
      );
    } else if (!NEEDLESS_FILTERS.has(name)) losses.push(lossOf('filter', name, argument));
  }
  const { name, tags, headers } = job;
  const rendered = !job.url || job.use_browser === true;
  return {
    ...draft,
    url,
    name,
    tags,
    headers,
    losses,
    rendered,
    paused: job.enabled === false,
    additionsOnly: Boolean(job.additions_only),
  };
}

/** Old files write all filters in one string, like `css:main,html2text`. */
function filtersOf(filters: NonNullable<v.InferOutput<typeof filtersSchema>>): (readonly [string, unknown])[] {
  return (typeof filters === 'string' ? filters.split(',') : filters).flatMap((filter): [string, unknown][] => {
    if (typeof filter !== 'string') return Object.entries(filter);
    const [name = '', ...value] = filter.trim().split(':');
    return [[name, value.join(':')]];
  });
}

function lossOf(what: string, name: string, argument = ''): string {
  if (PROGRAMS.has(name)) return `The ${what} ${quoted(name)}. It runs a program, which Sitewake never does.`;
  return `The ${what} ${quoted(argument ? `${name}: ${argument}` : name)}.`;
}
