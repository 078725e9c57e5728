import type { Sign } from '../../render/choice.ts';
import { signsOf } from '../../render/signs.ts';
import type { CrawledDocument, Visit } from '../visit.ts';
import type { DrawingOptions } from './options.ts';
import type { PageScripts, ScriptReader } from './script-traits.ts';

/** Why a page is worth drawing. */
export interface DrawingNeed extends PageScripts {
  readonly sign?: Sign;
}

/** Looking for signs takes longer than all else that a crawl does with a page, and a larger shell has scripts that fetch. */
const SMALL_PAGE_BYTES = 16 * 1024;
/** A form that leads back to its page, as a manual's search page has. Its scripts fetch only once it is sent. */
const OWN_FORM = /<form\b[^>]{0,500}\baction=(?:""|'')/i;
const NO_SCRIPTS: PageScripts = { traits: new Set(), telling: [] };

/** Decides from cheap signs, so that a plain site never starts a browser. Undefined for a page that is as it was fetched. */
export async function drawingNeedOf(
  visit: Visit,
  { snapshot, page }: CrawledDocument,
  { mode, goal }: DrawingOptions,
  reader: ScriptReader,
): Promise<DrawingNeed | undefined> {
  // A map fetches no scripts unless the page itself gives a reason.
  const first = goal === 'links' ? NO_SCRIPTS : await reader.read(visit, page);
  const isWorthScan =
    mode === 'always' || visit.named || page.source.length < SMALL_PAGE_BYTES || first.traits.size > 0;
  const sign = isWorthScan || (goal === 'links' && visit.depth <= 2) ? signsOf(snapshot).sign : undefined;
  const isUnfinished = sign === 'shell' || sign === 'placeholder';
  const scripts = goal === 'links' && sign && !isUnfinished ? await reader.read(visit, page) : first;
  const { traits } = scripts;
  const loads = traits.has('loadsCode') || (traits.has('fetches') && !OWN_FORM.test(page.source));
  const isCandidate = isUnfinished || traits.has('routes') || (loads && (sign !== undefined || goal === 'site'));
  return mode === 'always' || isCandidate ? { ...scripts, sign } : undefined;
}
