import * as v from 'valibot';
import { type Document, parseAllDocuments } from 'yaml';
import { SECOND } from '../../text/duration.ts';
import { troubleAt } from '../../text/user-file.ts';
import { Trouble } from '../../trouble.ts';
import { COOKIES_LOSS, type ForeignWatch, type ImportItem, importEach, type UnimportedSetting } from './convert.ts';
import { droppedSettings, type KeyTable, minor, quoted } from './dropped-settings.ts';

const filtersSchema = v.nullish(
  v.union([v.string(), v.array(v.union([v.string(), v.record(v.string(), v.unknown())]))]),
);
const jobSchema = v.looseObject({
  url: v.nullish(v.string()),
  navigate: v.nullish(v.string()),
  name: v.nullish(v.pipe(v.union([v.string(), v.number()]), v.transform(String))),
  tags: v.nullish(v.array(v.pipe(v.unknown(), v.transform(String)))),
  headers: v.nullish(v.record(v.string(), v.unknown())),
  method: v.nullish(v.string()),
  data: v.nullish(v.union([v.string(), v.array(v.unknown()), v.record(v.string(), v.unknown())])),
  data_as_json: v.nullish(v.boolean()),
  encoding: v.nullish(v.string()),
  timeout: v.nullish(v.number()),
  filter: filtersSchema,
  filters: filtersSchema,
});

const RUNS_A_PROGRAM = 'It runs a program, which Sitewake never does.';
const JOB_KEYS: KeyTable = {
  handled: [...Object.keys(jobSchema.entries), 'kind', 'enabled', 'use_browser', 'additions_only'],
  minor: [
    ...['max_tries', 'note', 'user_visible_url', 'wait_until', 'ignore_cached'],
    ...['ignore_connection_errors', 'ignore_timeout_errors', 'ignore_http_error_codes'],
  ],
  descriptions: { cookies: COOKIES_LOSS, diff_tool: `The setting “diff_tool”. ${RUNS_A_PROGRAM}` },
};
/** These ask for what the comparison does anyway. */
const NEEDLESS_FILTERS = new Set(['html2text', 'strip', 'striplines', 'beautify', 'format-json', 'absolute_links']);
const PROGRAMS = new Set(['shellpipe', 'execute']);
const REGIONS = new Map<string, (value: string) => string>([
  ['css', (value) => value],
  ['xpath', (value) => `xpath:${value}`],
  ['jq', (value) => `jq:${value}`],
  ['element-by-id', (value) => (/^[a-z][\w-]*$/i.test(value) ? `#${value}` : `[id=${JSON.stringify(value)}]`)],
  ['element-by-class', (value) => `[class=${JSON.stringify(value)}]`],
  ['element-by-tag', (value) => value],
]);

export function readUrlwatch(text: string, file: string): ImportItem[] {
  // As in urlwatch, the last of a repeated key wins.
  const parse = (yaml: string): Document.Parsed[] => parseAllDocuments(yaml, { version: '1.1', uniqueKeys: false });
  const documents = parse(text);
  const isValid = documents.every(({ errors }) => errors.length === 0);
  const jobs = (isValid ? documents : parse(indentWrappedStrings(text))).flatMap((document) => {
    const [error] = document.errors;
    // The rest of the message quotes the file, which may hold passwords.
    if (error) throw troubleAt(file, error.linePos?.[0].line ?? 1, `${error.message.split(' at line ')[0]}.`);
    return document.toJS() ?? [];
  });
  return importEach(jobs, jobSchema, toForeignWatch);
}

/** urlwatch lets a quoted string go on at the start of the next line, where YAML wants it indented. */
function indentWrappedStrings(text: string): string {
  return text.replace(
    /^([ -]*(?:[\w-]+: +)?)("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')/gms,
    (_, start: string, string: string) => start + string.replace(/\n(?!---)/g, `\n${' '.repeat(start.length + 1)}`),
  );
}

function toForeignWatch(job: v.InferOutput<typeof jobSchema>): ForeignWatch {
  const url = job.url ?? job.navigate;
  if (!url)
    throw new Trouble('no-url', job.command ? 'It runs a command, which Sitewake never does.' : 'It has no url.');
  const charset = /^utf-?8$/i.test(job.encoding ?? '') ? undefined : job.encoding;
  const losses: UnimportedSetting[] = [
    ...droppedSettings(job, JOB_KEYS),
    Boolean(charset) && minor('Forcing its encoding. It counts only where the page names none.'),
  ];
  const foreign = { only: [] as string[], exclude: [] as string[], ignoreWords: [] as string[] };

  for (const [name, value] of filtersOf(job.filter ?? job.filters ?? [])) {
    const { selector, path, query, re, exclude, ...others } = (
      typeof value === 'object' ? (value ?? {}) : { selector: value }
    ) as Record<string, unknown>;
    const argument = String(selector ?? path ?? query ?? re ?? '');
    const region = REGIONS.get(name);
    const isPlain = argument !== '' && Object.keys(others).length === 0;
    // In urlwatch a second region narrows the first. Sitewake would watch both, so only the first is taken.
    if (region && isPlain && foreign.only.length === 0) {
      foreign.only.push(region(argument));
      if (exclude) foreign.exclude.push(region(String(exclude)));
    } else if (name === 'grepi' && /^[\p{L}\p{N} |:-]+$/u.test(argument)) {
      foreign.ignoreWords.push(
        ...argument
          .trim()
          .split(/ *\| */)
          .filter(Boolean),
      );
    } else if (!NEEDLESS_FILTERS.has(name)) losses.push(filterLoss(name, argument));
  }
  const { name, tags, headers } = job;
  const rendered = !job.url || job.use_browser === true;
  return {
    ...foreign,
    url,
    name,
    tags,
    headers,
    method: job.method ?? (job.data ? 'POST' : undefined),
    body: bodyOf(job),
    losses,
    rendered,
    charset,
    timeoutMs: job.timeout ? job.timeout * SECOND : undefined,
    paused: job.enabled === false,
    additionsOnly: Boolean(job.additions_only),
  };
}

/** A table is sent as a form's fields, with a field for each value of a list. */
function bodyOf({ data, data_as_json }: v.InferOutput<typeof jobSchema>): string | undefined {
  if (!data || typeof data === 'string') return data ?? undefined;
  if (data_as_json || Array.isArray(data)) return JSON.stringify(data);
  // Python writes its booleans with a capital.
  const text = (value: unknown): string => (value === true ? 'True' : value === false ? 'False' : String(value));
  const fields = Object.entries(data).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => [name, text(each)]),
  );
  return new URLSearchParams(fields).toString();
}

/** Old files write all filters in one string, like `css:main,html2text`. */
function filtersOf(filters: NonNullable<v.InferOutput<typeof filtersSchema>>): (readonly [string, unknown])[] {
  return (typeof filters === 'string' ? filters.split(',') : filters).flatMap((filter): [string, unknown][] => {
    if (typeof filter !== 'string') return Object.entries(filter);
    const [name = '', ...value] = filter.trim().split(':');
    return [[name, value.join(':')]];
  });
}

function filterLoss(name: string, argument: string): string {
  if (PROGRAMS.has(name)) return `The filter ${quoted(name)}. ${RUNS_A_PROGRAM}`;
  return `The filter ${quoted(argument ? `${name}: ${argument}` : name)}.`;
}
