import { isContentFrame } from '../blocks/frames.ts';
import { PARSED_PAGE } from '../blocks/node-reader.ts';
import type { Snapshot } from '../html/snapshot.ts';
import { parsePage } from '../html/tree.ts';
import { LIMITS } from '../limits.ts';
import { formatDuration } from '../text/duration.ts';
import { Trouble } from '../trouble.ts';
import type { BrowserPage } from './driver.ts';
import type { RequestReport } from './in-page/activity.ts';
import { copyPage, type DocumentCopy, type PageCopy } from './in-page/copy.ts';
import { orNothing } from './settle.ts';

export interface DrawnSnapshot extends Snapshot {
  readonly status: number;
  readonly requests?: RequestReport;
}

const SLOT = /<!--sitewake-slot (\d+)-->/g;
const RENAMED_SRCDOC = / data-sitewake-srcdoc-(\d+)=/g;
const ADDITIONS =
  /<!--sitewake-frame-->.*?<!--\/sitewake-frame-->|<style data-sitewake>.*?<\/style>| data-sitewake-hidden=""/gs;

/** A page as it is drawn now. What each of its content frames shows follows that frame's element. */
export async function snapshotPage(page: BrowserPage): Promise<DrawnSnapshot> {
  const top = await orNothing(page.evaluate(copyPage, 'MAIN'), LIMITS.silenceMs);
  if (!top) throw new Trouble('timeout', `The page could not be read within ${formatDuration(LIMITS.silenceMs)}.`);
  let others: Promise<PageCopy[] | undefined> | undefined;
  async function withFrames({ text, frames }: DocumentCopy, isTop = false): Promise<string> {
    const contents: string[] = [];
    for (const { tag, path, copy } of frames) {
      const [element] = PARSED_PAGE.select(parsePage(tag), 'iframe');
      const isContent = element && isContentFrame(PARSED_PAGE, element, undefined);
      if (isContent && !copy && page.evaluateInFrames) others ??= orNothing(page.evaluateInFrames(copyPage));
      const isIt = (other: PageCopy): boolean => other.path === path && other.type === 'text/html';
      const inner = isContent && (copy ?? (await others)?.find(isIt));
      const html = inner ? `<div data-sitewake-frame>${await withFrames(inner)}</div>` : '';
      contents.push(html && isTop ? `<!--sitewake-frame-->${html}<!--/sitewake-frame-->` : html);
    }
    // A parser drops all that a frameset holds but its frames.
    const body = contents.some(Boolean) ? text.replace(/(?<=<\/?)frameset\b/g, 'body') : text;
    // A `srcdoc` stays renamed where the drawn content follows it, or its text would be read twice.
    return body
      .replace(RENAMED_SRCDOC, (renamed, index) => (contents[Number(index)] ? renamed : ' srcdoc='))
      .replace(SLOT, (_slot, index) => contents[Number(index)] ?? '');
  }
  const { type, url, status, requests } = top;
  const bytes = new TextEncoder().encode(await withFrames(top, true));
  return { bytes, contentType: `${type}; charset=utf-8`, url, status, requests };
}

/** A drawn page without what its frames show and the marks of what its style sheets hide. */
export function withoutAdditions<Page extends Snapshot>(snapshot: Page): Page {
  const text = new TextDecoder().decode(snapshot.bytes).replace(ADDITIONS, '').replace(RENAMED_SRCDOC, ' srcdoc=');
  return { ...snapshot, bytes: new TextEncoder().encode(text) };
}
