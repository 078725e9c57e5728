import { decodePage } from '../../html/decode.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import type { RegexMatcher } from '../../regex/matcher.ts';
import type { Extraction } from '../result.ts';
import type { PluckTarget } from '../target.ts';
import { baseOf } from '../values.ts';
import { type Captures, captureByRegex, itemsOf } from './captures.ts';

export interface ExtractTools {
  readonly match: RegexMatcher;
  /** Passed in, because the command loads the HTML parser on demand and a service worker cannot. */
  treeReaders(): Promise<typeof import('./tree-readers.ts')>;
}

export async function extract(
  target: PluckTarget,
  snapshot: Snapshot,
  tools: ExtractTools,
  before?: Extraction,
): Promise<Extraction> {
  if (!target.regex && !target.selector) return (await tools.treeReaders()).readWholePage(snapshot, before);
  const [text, captures] = await (target.selector
    ? (await tools.treeReaders()).readSelected(target, snapshot)
    : readByRegex(target, snapshot, tools.match));
  const base = baseOf(text, snapshot.url);
  return { fields: captures.fields, items: itemsOf(captures, captures.source ?? text, base), base };
}

async function readByRegex(target: PluckTarget, snapshot: Snapshot, match: RegexMatcher): Promise<[string, Captures]> {
  const { text } = decodePage(snapshot.bytes, snapshot.contentType);
  return [text, await captureByRegex(target, text, match)];
}
