import { unzipSync } from 'fflate';
import * as v from 'valibot';
import { validated } from '../../stored-format.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../text/duration.ts';
import { formatBytes } from '../../text/format.ts';
import { decodeLoosely } from '../../text/user-file.ts';
import { messageOf, Trouble } from '../../trouble.ts';
import { type Draft, type ImportItem, importEach, quoted } from './draft.ts';

const strings = v.nullish(v.array(v.string()), []);
const amount = v.nullish(v.number(), 0);
const table = v.nullish(v.record(v.string(), v.unknown()), {});

/** A tag has filters too, which apply to its watches. */
const tagSchema = v.looseObject({
  title: v.nullish(v.string(), ''),
  include_filters: strings,
  subtractive_selectors: strings,
  ignore_text: strings,
  trigger_text: strings,
});
const watchSchema = v.looseObject({
  ...tagSchema.entries,
  url: v.string(),
  tags: strings,
  headers: table,
  time_between_check: v.nullish(
    v.object({ weeks: amount, days: amount, hours: amount, minutes: amount, seconds: amount }),
  ),
});
const applicationSchema = v.object({
  tags: v.nullish(v.record(v.string(), tagSchema), {}),
  global_ignore_text: strings,
  global_subtractive_selectors: strings,
});
const storeSchema = v.object({
  watching: table,
  settings: v.nullish(v.object({ application: v.nullish(applicationSchema, {}) }), {}),
});

type Application = v.InferOutput<typeof applicationSchema>;

const NOT_CARRIED: Readonly<Record<string, string>> = {
  text_should_not_be_present: 'The text that blocks alerts.',
  extract_text: 'Its text extraction.',
  conditions: 'Its conditions.',
  browser_steps: 'Its browser steps.',
  webdriver_js_execute_code: 'Its script, which Sitewake never runs.',
  notification_urls: 'Its notification addresses.',
  body: 'Its request body.',
  proxy: 'Its proxy.',
};
const UNPACKED_BYTES = 128 * 1024 * 1024;
const WANTED = /(?:^|\/)(watch|tag|url-watches|changedetection)\.json$/;

/** The older backups' `url-watches.json`. */
export function readChangedetection(data: unknown, file: string): ImportItem[] {
  const { watching, settings } = validated(storeSchema, data, `${file} is damaged`);
  return importEach(Object.values(watching), watchSchema, (watch) => draftOf(watch, settings.application));
}

export function readChangedetectionZip(bytes: Uint8Array, file: string): ImportItem[] {
  const found: Record<string, Record<string, unknown>> = {};
  for (const [path, content] of Object.entries(unpack(bytes, file))) {
    const kind = WANTED.exec(path)?.[1] ?? '';
    const data = v.safeParse(v.pipe(v.string(), v.parseJson()), decodeLoosely(content));
    found[kind] ??= {};
    found[kind][path.split('/').at(-2) ?? ''] = data.success ? data.output : { title: path };
  }
  const [whole = {}] = Object.values(found.changedetection ?? found['url-watches'] ?? {});
  const { watching, settings } = validated(storeSchema, whole, `${file} is damaged`);
  const application = { ...settings.application, tags: { ...settings.application.tags, ...found.tag } };
  return readChangedetection({ watching: { ...watching, ...found.watch }, settings: { application } }, file);
}

function unpack(bytes: Uint8Array, file: string): Record<string, Uint8Array> {
  let size = 0;
  try {
    return unzipSync(bytes, {
      filter({ name, originalSize }): boolean {
        if (!WANTED.test(name)) return false;
        size += originalSize;
        if (size > UNPACKED_BYTES) throw new Error(`its watches take more than ${formatBytes(UNPACKED_BYTES)}`);
        return true;
      },
    });
  } catch (cause) {
    throw new Trouble('bad-file', `${file} cannot be unpacked: ${messageOf(cause)}.`, { cause });
  }
}

function draftOf(watch: v.InferOutput<typeof watchSchema>, application: Application): Draft {
  const tags = watch.tags.flatMap((id) => (Object.hasOwn(application.tags, id) && application.tags[id]) || []);
  const sources = [watch, ...tags];
  const ignored = [...sources.flatMap((each) => each.ignore_text), ...application.global_ignore_text].filter(Boolean);
  const triggers = sources.flatMap((each) => each.trigger_text).filter(Boolean);
  const isRegex = (text: string): boolean => /^\/.+\/[a-z]*$/.test(text.trim());
  const { weeks = 0, days = 0, hours = 0, minutes = 0, seconds = 0 } = watch.time_between_check ?? {};
  const intervalMs = (7 * weeks + days) * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND;
  const isSet = (value: unknown): boolean => Boolean(Array.isArray(value) ? value.length : value);
  return {
    url: watch.url.replace(/^source:/, ''),
    name: watch.title || String(watch.page_title ?? ''),
    tags: tags.map(({ title }) => title),
    paused: watch.paused === true,
    rendered: watch.fetch_backend === 'html_webdriver',
    intervalMs: watch.time_between_check_use_default === true ? undefined : intervalMs,
    only: sources.flatMap((each) => each.include_filters),
    exclude: [...sources.flatMap((each) => each.subtractive_selectors), ...application.global_subtractive_selectors],
    ignoreWords: ignored.filter((text) => !isRegex(text)),
    appears: triggers.filter((text) => !isRegex(text)),
    additionsOnly: watch.filter_text_removed === false,
    headers: watch.headers,
    losses: [
      ...[...ignored, ...triggers].filter(isRegex).map((text) => `The regular expression ${quoted(text)}.`),
      ...Object.entries(NOT_CARRIED).map(([key, loss]) => isSet(watch[key]) && loss),
      isSet(watch.method) && watch.method !== 'GET' && `The method ${quoted(String(watch.method))}.`,
      watch.processor === 'restock_diff' && 'Restock and price detection. Set a condition in its place.',
      watch.filter_text_added === false && 'Reporting only what was removed.',
      watch.url.startsWith('source:') && 'Comparing the source. Sitewake compares what a reader sees.',
      watch.url.includes('{{') && 'The template in its address.',
    ],
  };
}
