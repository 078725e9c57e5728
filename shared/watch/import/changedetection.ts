import { unzipSync } from 'fflate';
import * as v from 'valibot';
import { validated } from '../../stored-format.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../text/duration.ts';
import { escapeRegExp } from '../../text/escape.ts';
import { formatBytes } from '../../text/format.ts';
import { decodeLoosely } from '../../text/user-file.ts';
import { messageOf, Trouble } from '../../trouble.ts';
import { hoursOf } from './changedetection-hours.ts';
import { GLOBAL_KEYS, WATCH_KEYS } from './changedetection-keys.ts';
import { priceWatchOf, restockSchema } from './changedetection-price.ts';
import { browserStepsSchema, stepsOf } from './changedetection-steps.ts';
import { type ForeignWatch, type ImportItem, importEach } from './convert.ts';
import { droppedSettings, quoted } from './dropped-settings.ts';

const strings = v.nullish(v.array(v.string()), []);
const amount = v.nullish(v.number(), 0);
const table = v.nullish(v.record(v.string(), v.unknown()), {});
const interval = v.nullish(v.object({ weeks: amount, days: amount, hours: amount, minutes: amount, seconds: amount }));

/** A tag has filters too, which apply to its watches. */
const tagSchema = v.looseObject({
  title: v.nullish(v.string(), ''),
  url_match_pattern: v.nullish(v.string(), ''),
  include_filters: strings,
  subtractive_selectors: strings,
  ignore_text: strings,
  trigger_text: strings,
  notification_urls: strings,
});
const watchSchema = v.looseObject({
  ...tagSchema.entries,
  url: v.string(),
  tags: strings,
  /** Before tags had ids, their names stood here. */
  tag: v.nullish(v.string(), ''),
  headers: table,
  method: v.nullish(v.string()),
  body: v.nullish(v.string()),
  browser_steps: browserStepsSchema,
  processor: v.nullish(v.string()),
  time_between_check: interval,
});
const applicationSchema = v.looseObject({
  tags: v.nullish(v.record(v.string(), tagSchema), {}),
  notification_urls: strings,
  global_ignore_text: strings,
  global_subtractive_selectors: strings,
});
const settingsSchema = v.object({
  application: v.nullish(applicationSchema, {}),
  requests: v.nullish(v.looseObject({ time_between_check: interval }), {}),
  headers: table,
});
const storeSchema = v.object({
  watching: table,
  settings: v.nullish(settingsSchema, {}),
});

type GlobalSettings = v.InferOutput<typeof settingsSchema>;

const UNPACKED_BYTES = 128 * 1024 * 1024;
const JSON_FILE = /(?:^|\/)(watch|restock_diff|tag|url-watches|changedetection)\.json$/;
const HEADER_FILE = /(?:^|\/)headers(?:-[^/]*)?\.txt$/;

/** The headers of each header file in a zip, by its name. Those of a watch's own folder are under the watch's id. */
type HeaderFiles = ReadonlyMap<string, Record<string, string>>;

/** Reads the `url-watches.json` of older backups, or the same put together from a zip. */
export function readChangedetection(data: unknown, file: string, headerFiles: HeaderFiles = new Map()): ImportItem[] {
  const { watching, settings } = validated(storeSchema, data, `${file} is damaged`);
  const ids = Object.keys(watching);
  return importEach(Object.values(watching), watchSchema, (watch, index) =>
    toForeignWatch(watch, ids[index] ?? '', settings, headerFiles),
  );
}

export function readChangedetectionZip(bytes: Uint8Array, file: string): ImportItem[] {
  const found: Record<string, Record<string, unknown>> = {};
  const files = Object.entries(unpack(bytes, file));
  for (const [path, content] of files.filter(([path]) => JSON_FILE.test(path))) {
    const kind = JSON_FILE.exec(path)?.[1] ?? '';
    const data = v.safeParse(v.pipe(v.string(), v.parseJson()), decodeLoosely(content));
    // A damaged watch is skipped by name. Any other file holds settings for many watches.
    if (!data.success && kind !== 'watch') throw new Trouble('bad-file', `${file} is damaged: ${path} is not JSON.`);
    found[kind] ??= {};
    found[kind][path.split('/').at(-2) ?? ''] = data.success ? data.output : { title: path };
  }
  const [whole = {}] = Object.values(found.changedetection ?? found['url-watches'] ?? {});
  const { watching, settings } = validated(storeSchema, whole, `${file} is damaged`);
  const application = { ...settings.application, tags: { ...settings.application.tags, ...found.tag } };
  const watches = { ...watching, ...found.watch };
  for (const [id, restock] of Object.entries(found.restock_diff ?? {})) {
    const { restock_diff } = (restock ?? {}) as Record<string, unknown>;
    if (Object.hasOwn(watches, id))
      watches[id] = Object.assign({}, watches[id], { processor_config_restock_diff: restock_diff });
  }
  const headerFiles = new Map<string, Record<string, string>>();
  for (const [path, content] of files.filter(([path]) => HEADER_FILE.test(path))) {
    const [name = '', folder = ''] = path.split('/').reverse();
    const lines = decodeLoosely(content).matchAll(/^[ \t]*([\w-]+)[ \t]*:(.*)/gm);
    const headers = Object.fromEntries(Array.from(lines, ([, key, value = '']) => [key, value.trim()]));
    // A folder that is named like an id belongs to one watch, even if that watch was deleted.
    headerFiles.set(Object.hasOwn(watches, folder) || /^[\da-f-]{36}$/.test(folder) ? folder : name, headers);
  }
  return readChangedetection({ watching: watches, settings: { ...settings, application } }, file, headerFiles);
}

function unpack(bytes: Uint8Array, file: string): Record<string, Uint8Array> {
  let size = 0;
  try {
    return unzipSync(bytes, {
      filter({ name, originalSize }): boolean {
        if (!JSON_FILE.test(name) && !HEADER_FILE.test(name)) return false;
        size += originalSize;
        if (size > UNPACKED_BYTES) throw new Error(`its watches take more than ${formatBytes(UNPACKED_BYTES)}`);
        return true;
      },
    });
  } catch (cause) {
    throw new Trouble('bad-file', `${file} cannot be unpacked: ${messageOf(cause)}.`, { cause });
  }
}

/** A pattern with wildcards must match the whole address, and any other a part of it. Letter case does not count. */
function matchesUrl(pattern: string, url: string): boolean {
  if (!/[*?[]/.test(pattern)) return pattern !== '' && url.toLowerCase().includes(pattern.toLowerCase());
  const source = pattern.replace(/\*+|\[(!?)([^\]]+)\]|./gs, (part, not?: string, set?: string) => {
    if (set) return `[${not ? '^' : ''}${set.replace(/[\\^]/g, '\\$&')}]`;
    return part === '?' ? '.' : part.startsWith('*') ? '.*' : escapeRegExp(part);
  });
  return new RegExp(`^${source}$`, 'is').test(url);
}

function millisecondsOf(time: v.InferOutput<typeof interval>): number {
  const { weeks = 0, days = 0, hours = 0, minutes = 0, seconds = 0 } = time ?? {};
  return (7 * weeks + days) * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND;
}

function toForeignWatch(
  watch: v.InferOutput<typeof watchSchema>,
  watchId: string,
  { application, requests, headers }: GlobalSettings,
  headerFiles: HeaderFiles,
): ForeignWatch {
  const tags = Object.entries(application.tags).flatMap(([id, tag]) =>
    watch.tags.includes(id) || matchesUrl(tag.url_match_pattern.trim(), watch.url) ? [tag] : [],
  );
  const sources = [watch, ...tags];
  // The tag "Web shop" has headers-webshop.txt. Of two files with the same header, the later one wins.
  const tagFiles = tags.map(({ title }) => `headers-${title.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase()}.txt`);
  const fileHeaders = ['headers.txt', watchId, ...tagFiles].map((name) => headerFiles.get(name));
  const ignored = [...sources.flatMap((each) => each.ignore_text), ...application.global_ignore_text].filter(Boolean);
  const triggers = sources.flatMap((each) => each.trigger_text).filter(Boolean);
  const isRegex = (text: string): boolean => /^\/.+\/[a-z]*$/.test(text.trim());
  const ownInterval = watch.time_between_check_use_default === true ? 0 : millisecondsOf(watch.time_between_check);
  const ownFetcher = watch.fetch_backend === 'system' ? undefined : watch.fetch_backend;
  const fetcher = String(ownFetcher || application.fetch_backend || 'html_requests');
  const hours = hoursOf(
    (watch.time_between_check_use_default === true ? requests : watch).time_schedule_limit,
    application.scheduler_timezone_default || application.timezone,
  );
  const notifying = [...sources, application].find(
    (each) => each.notification_urls.length > 0 && !each.notification_muted,
  );
  const { steps, losses: lostSteps } = stepsOf(watch.browser_steps);
  const processor = watch.processor || 'text_json_diff';
  const foreign: ForeignWatch = {
    ...hours,
    url: watch.url.replace(/^source:/, ''),
    name: watch.title || String(watch.page_title ?? ''),
    tags: [...tags.map(({ title }) => title), ...watch.tag.split(',')],
    paused: watch.paused === true || application.all_paused === true,
    // Every other fetcher is a browser.
    rendered: fetcher !== 'html_requests' || steps.length > 0,
    steps,
    intervalMs: ownInterval || millisecondsOf(requests.time_between_check),
    only: sources.flatMap((each) => each.include_filters),
    exclude: [...sources.flatMap((each) => each.subtractive_selectors), ...application.global_subtractive_selectors],
    ignoreWords: ignored.filter((text) => !isRegex(text)),
    conditions: { appears: triggers.filter((text) => !isRegex(text)) },
    method: watch.method,
    body: watch.body,
    notify: watch.notification_muted || application.all_muted ? [] : notifying?.notification_urls,
    additionsOnly: sources.some((each) => each.filter_text_removed === false),
    headers: Object.assign({}, headers, watch.headers, ...fileHeaders),
    losses: [
      ...hours.losses,
      ...lostSteps,
      !['text_json_diff', 'restock_diff'].includes(processor) && `Its way of detecting changes, ${quoted(processor)}.`,
      /\{[{%].*[%}]\}/s.test(watch.body ?? '') && 'The template in its body.',
      ...[...ignored, ...triggers].filter(isRegex).map((text) => `The regular expression ${quoted(text)}.`),
      ...sources.flatMap((each) => droppedSettings(each, WATCH_KEYS)),
      ...[application, requests].flatMap((each) => droppedSettings(each, GLOBAL_KEYS)),
      watch.tags.some((id) => !Object.hasOwn(application.tags, id)) &&
        'A tag that is not in the file, and its filters.',
      watch.url.startsWith('source:') && 'Comparing the source. Sitewake compares what a reader sees.',
      watch.url.includes('{{') && 'The template in its address.',
    ],
  };
  if (processor !== 'restock_diff') return foreign;

  const source = tags.find((tag) => tag.overrides_watch) ?? watch;
  const settings = source.processor_config_restock_diff ?? source.restock_settings;
  const { follow_price_changes } = watch;
  const price = priceWatchOf(validated(restockSchema, settings ?? { follow_price_changes }, 'It is damaged'));
  // Price detection reads the whole page there, whatever its text filters say.
  const { only, exclude, ignoreWords, additionsOnly, ...unfiltered } = foreign;
  return { ...unfiltered, ...price, losses: [...foreign.losses, ...price.losses] };
}
