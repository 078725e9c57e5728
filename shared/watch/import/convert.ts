import type { GenericSchema } from 'valibot';
import { parseWebUrl, withoutLogin } from '../../net/address.ts';
import { loginOf } from '../../net/fetcher.ts';
import { type Step, splitSecrets } from '../../render/steps/step.ts';
import { validated } from '../../stored-format.ts';
import { parseCharset } from '../../text/charset.ts';
import { MINUTE } from '../../text/duration.ts';
import { oneLine } from '../../text/one-line.ts';
import { messageOf } from '../../trouble.ts';
import { defaultName, withoutBlanks } from '../new-watch.ts';
import { requestSettings } from '../request.ts';
import type { Watch, WatchWithSecrets } from '../watch.ts';
import { readAppriseAddresses } from './apprise.ts';
import { type DroppedSetting, minor, quoted } from './dropped-settings.ts';
import { selectorOf } from './filters.ts';

export interface ImportedWatch extends WatchWithSecrets {
  /** What could not be carried over. A watch with any is paused. */
  readonly losses: readonly string[];
  /** Settings that were not carried over either, but without which the watch finds the same changes. */
  readonly minorLosses?: readonly string[];
}

/** An entry that gives no watch at all. */
export interface SkippedEntry {
  readonly name: string;
  readonly reason: string;
}

export type ImportItem = ImportedWatch | SkippedEntry;

/** A setting that is not carried over. A plain string pauses the watch, and false or null is skipped. */
export type UnimportedSetting = string | DroppedSetting | false | null | undefined;

/** A watch as another program's file describes it. */
export interface ForeignWatch
  extends Pick<
    Watch,
    'intervalMs' | 'paused' | 'rendered' | 'color' | 'timeoutMs' | 'track' | 'conditions' | 'during' | 'timeZone'
  > {
  readonly url: string;
  readonly name?: string | null;
  readonly tags?: readonly string[] | null;
  /** As `selectorOf` reads them. */
  readonly only?: readonly string[];
  readonly exclude?: readonly string[];
  readonly ignoreWords?: string[];
  readonly additionsOnly?: boolean;
  readonly steps?: readonly Step[];
  readonly method?: string | null;
  readonly body?: string | null;
  /** Apprise addresses. */
  readonly notify?: readonly string[];
  readonly headers?: Readonly<Record<string, unknown>> | null;
  readonly charset?: string | null;
  readonly losses: readonly UnimportedSetting[];
}

export const COOKIES_LOSS = 'Its cookies. Sitewake uses your own session, so sign in to the site.';

/** Converts each entry of a file to a watch. A damaged entry is skipped and does not stop the others. */
export function importEach<Entry>(
  entries: readonly unknown[],
  schema: GenericSchema<unknown, Entry>,
  toForeignWatch: (entry: Entry, index: number) => ForeignWatch,
): ImportItem[] {
  return entries.map((entry, index) => {
    try {
      return convert(toForeignWatch(validated(schema, entry, 'It is damaged'), index));
    } catch (error) {
      const { name, title } = (entry ?? {}) as Record<string, unknown>;
      return { name: String(name || title || `Entry ${index + 1}`), reason: messageOf(error) };
    }
  });
}

function convert(foreign: ForeignWatch): ImportedWatch {
  const address = parseWebUrl(foreign.url);
  const url = withoutLogin(address.href);
  const losses = [...foreign.losses];
  const selectors = (written: readonly string[] = []): string[] =>
    written.flatMap((expression) => {
      const selector = selectorOf(expression.trim());
      if (selector === undefined) losses.push(`The filter ${quoted(expression)}. Pick the region again.`);
      return selector || [];
    });
  const { ignoreWords, additionsOnly, intervalMs, paused, rendered, color, timeoutMs, track, during, timeZone } =
    foreign;
  const { body, ...request } = requestOf(foreign, losses);
  const { webhooks, email, losses: unserved } = readAppriseAddresses(foreign.notify ?? []);
  losses.push(...unserved);
  const { steps, stepSecrets } = splitSecrets(foreign.steps, url);
  const { cookie, ...headers } = Object.fromEntries(
    Object.entries(foreign.headers ?? {}).map(([name, value]) => [name.toLowerCase(), String(value)]),
  );
  if (cookie) losses.push(COOKIES_LOSS);
  let charset: string | undefined;
  try {
    charset = foreign.charset ? parseCharset(foreign.charset) : undefined;
  } catch {
    losses.push(`The encoding ${quoted(foreign.charset ?? '')}.`);
  }
  const watch = withoutBlanks({
    url,
    name: oneLine(foreign.name ?? '') || defaultName(url),
    tags: [...new Set(foreign.tags?.map(oneLine).filter(Boolean))],
    intervalMs,
    paused: paused || undefined,
    rendered: rendered || undefined,
    steps,
    color,
    charset,
    timeoutMs,
    track,
    during,
    timeZone,
    ...request,
    delivery: withoutBlanks({ email }),
    rules: withoutBlanks({
      only: selectors(foreign.only),
      exclude: selectors(foreign.exclude),
      ignoreWords,
      additionsOnly: additionsOnly || undefined,
    }),
    conditions: withoutBlanks(foreign.conditions ?? {}),
  });
  return withLosses(
    { watch, secrets: withoutBlanks({ login: loginOf(address), headers, body, stepSecrets, webhooks }) },
    losses,
  );
}

function requestOf(
  { method, body, rendered }: ForeignWatch,
  losses: UnimportedSetting[],
): ReturnType<typeof requestSettings> {
  const name = method?.toUpperCase() || 'GET';
  if (name === 'POST' && !rendered) return requestSettings({ method: name, body: body || undefined });
  if (name === 'POST') losses.push('Its POST, which a tab cannot send.');
  else if (name !== 'GET') losses.push(`The request method ${quoted(name)}.`);
  else if (body) losses.push('The body of its GET.');
  return {};
}

export function withLosses({ watch, secrets }: WatchWithSecrets, given: readonly UnimportedSetting[]): ImportedWatch {
  const intervalMs = watch.intervalMs ? Math.max(MINUTE, watch.intervalMs) : undefined;
  const isSlowed = intervalMs !== undefined && intervalMs !== watch.intervalMs;
  const dropped = [...given, isSlowed && minor('Checking more often than once a minute.')].flatMap((loss) =>
    typeof loss === 'string' ? { text: loss, isMinor: false } : loss || [],
  );
  const texts = (isMinor: boolean): string[] => [
    ...new Set(dropped.filter((each) => each.isMinor === isMinor).map(({ text }) => text)),
  ];
  const losses = texts(false);
  // Steps act in the user's name, so they wait until the user has seen them.
  const paused = watch.paused || losses.length > 0 || Boolean(watch.steps?.length) || undefined;
  return {
    watch: withoutBlanks({ ...watch, intervalMs, paused }),
    secrets,
    losses,
    ...withoutBlanks({ minorLosses: texts(true) }),
  };
}
