import { decodePage } from '../../html/decode.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import type { RegexMatcher } from '../../regex/matcher.ts';
import type { Extraction } from '../result.ts';
import type { PluckTarget } from '../target.ts';
import { baseOf } from '../values.ts';
import { captureByRegex, itemsOf } from './captures.ts';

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
  const { text } = decodePage(snapshot.bytes, snapshot.contentType);
  const captures = target.selector
    ? (await tools.treeReaders()).readSelected(target, text)
    : await captureByRegex(target, text, tools.match);
  const base = baseOf(text, snapshot.url);
  return { fields: captures.fields, items: itemsOf(captures, text, base), base };
}
