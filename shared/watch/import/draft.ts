import type { GenericSchema } from 'valibot';
import { parseWebUrl } from '../../net/address.ts';
import { validated } from '../../stored-format.ts';
import { MINUTE } from '../../text/duration.ts';
import { shorten } from '../../text/format.ts';
import { oneLine } from '../../text/one-line.ts';
import { messageOf } from '../../trouble.ts';
import { defaultName, splitLogin, withoutBlanks } from '../new-watch.ts';
import { checkSelector } from '../selector.ts';
import type { Watch, WatchWithSecrets } from '../watch.ts';
import { xpathToCss } from './xpath.ts';

export interface Imported extends WatchWithSecrets {
  /** What could not be carried over. A watch with any is paused. */
  readonly losses: readonly string[];
}

/** An entry that gives no watch at all. */
export interface Skipped {
  readonly name: string;
  readonly reason: string;
}

export type ImportItem = Imported | Skipped;

/** A watch as another program's file describes it. */
export interface Draft extends Pick<Watch, 'intervalMs' | 'paused' | 'rendered' | 'color'> {
  readonly url: string;
  readonly name?: string | null;
  readonly tags?: readonly string[] | null;
  /** CSS selectors, or XPath after `xpath:` or a slash. */
  readonly only?: readonly string[];
  readonly exclude?: readonly string[];
  readonly ignoreWords?: string[];
  readonly additionsOnly?: boolean;
  readonly appears?: string[];
  readonly headers?: Readonly<Record<string, unknown>> | null;
  readonly losses: readonly (string | false | null | undefined)[];
}

export const COOKIES_LOSS = 'Its cookies. Sitewake uses your own session, so sign in to the site.';

export function quoted(text: string): string {
  return `“${shorten(oneLine(text), 80)}”`;
}

/** Turns each entry of a file into a watch. One that is damaged is skipped, and the others still come. */
export function importEach<Entry>(
  entries: readonly unknown[],
  schema: GenericSchema<unknown, Entry>,
  draftOf: (entry: Entry) => Draft,
): ImportItem[] {
  return entries.map((entry, index) => {
    try {
      return finish(draftOf(validated(schema, entry, 'It is damaged')));
    } catch (error) {
      const { name, title } = (entry ?? {}) as Record<string, unknown>;
      return { name: String(name || title || `Entry ${index + 1}`), reason: messageOf(error) };
    }
  });
}

function finish(draft: Draft): Imported {
  const { url, login } = splitLogin(parseWebUrl(draft.url));
  const losses = draft.losses.filter((loss) => typeof loss === 'string');
  const selectors = (written: readonly string[] = []): string[] =>
    written.flatMap((expression) => {
      const selector = selectorOf(expression.trim());
      if (selector === undefined) losses.push(`The filter ${quoted(expression)}. Pick the region again.`);
      return selector || [];
    });
  const { ignoreWords, additionsOnly, appears, intervalMs, paused, rendered, color } = draft;
  const { cookie, ...headers } = Object.fromEntries(
    Object.entries(draft.headers ?? {}).map(([name, value]) => [name.toLowerCase(), String(value)]),
  );
  if (cookie) losses.push(COOKIES_LOSS);
  const watch = withoutBlanks({
    url,
    name: oneLine(draft.name ?? '') || defaultName(url),
    tags: [...new Set(draft.tags?.map(oneLine).filter(Boolean))],
    intervalMs,
    paused: paused || undefined,
    rendered: rendered || undefined,
    color,
    rules: withoutBlanks({
      only: selectors(draft.only),
      exclude: selectors(draft.exclude),
      ignoreWords,
      additionsOnly: additionsOnly || undefined,
    }),
    conditions: withoutBlanks({ appears }),
  });
  return imported({ watch, secrets: withoutBlanks({ login, headers }) }, losses);
}

export function imported({ watch, secrets }: WatchWithSecrets, losses: readonly string[]): Imported {
  const intervalMs = watch.intervalMs ? Math.max(MINUTE, watch.intervalMs) : undefined;
  const paused = watch.paused || losses.length > 0 || undefined;
  return { watch: withoutBlanks({ ...watch, intervalMs, paused }), secrets, losses: [...new Set(losses)] };
}

function selectorOf(expression: string): string | undefined {
  const path = /^(?:xpath1?:|(?=[/(]))(.*)/s.exec(expression)?.[1];
  const selector = path === undefined ? expression : xpathToCss(path);
  try {
    return selector && checkSelector(selector);
  } catch {
    return undefined;
  }
}
