import { fingerprint, readSnapshot } from '../../diff/read/content.ts';
import { decodeIfText, requireUsableSelectors } from '../../formats/convert.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { shorten } from '../../text/format.ts';
import type { Extraction } from '../result.ts';
import type { Recipe } from '../target.ts';
import { safeLine } from '../values.ts';
import { captureSelected } from './any-format.ts';
import type { Captures } from './captures.ts';

const SUMMARY_LENGTH = 300;

export { findDrawFailure } from '../../render/judge.ts';
export { saysMore } from '../../render/main-content.ts';

export async function readSelected(recipe: Recipe, snapshot: Snapshot): Promise<[text: string, captures: Captures]> {
  const text = decodeIfText(snapshot);
  if (text === undefined) requireUsableSelectors('file', [recipe.selector ?? '']);
  return [text ?? '', await captureSelected(recipe, text ?? '', snapshot.contentType)];
}

/** Gives one item that quotes the page's new text. It changes when a watch would report a change. */
export async function readWholePage(snapshot: Snapshot, before?: Extraction): Promise<Extraction> {
  const reading = await readSnapshot(snapshot);
  const page = { fingerprint: fingerprint(reading), blocks: reading.passages.map(({ text }) => safeLine(text)) };
  if (before && page.fingerprint === before.page?.fingerprint) return { ...before, page };
  const known = new Set(before?.page?.blocks);
  const news = page.blocks.filter((text) => text.replaceAll('\ufffc', '') && !known.has(text)).slice(0, 20);
  const summary = shorten(news.join(' · ').replaceAll('\ufffc', ''), SUMMARY_LENGTH);
  return {
    page,
    fields: ['title', 'url', 'summary'],
    items: [{ values: [safeLine(reading.title), snapshot.url, summary] }],
  };
}
