import type { Sign } from '../../render/choice.ts';
import { signsOf } from '../../render/signs.ts';
import type { CrawledDocument, Visit } from '../visit.ts';
import type { DrawingOptions } from './options.ts';
import type { PageScripts, ScriptReader } from './script-traits.ts';

/** Why a page is worth drawing. */
export interface DrawingNeed extends PageScripts {
  readonly sign?: Sign;
}

/** Looking for signs takes longer than all else that a crawl does with a page, so only these get it. */
const SMALL_PAGE_BYTES = 16 * 1024;
const FEW_LINKS = 25;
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
  const isSmall = page.source.length < SMALL_PAGE_BYTES;
  // With scripts that neither fetch nor route, a page that has its links reads from disk as it does live.
  const isWorthScan =
    goal === 'links' ? isSmall || visit.depth <= 2 : first.traits.size > 0 || page.links.length < FEW_LINKS;
  const sign = isWorthScan || mode === 'always' ? signsOf(snapshot).sign : undefined;
  const isUnfinished = sign === 'shell' || sign === 'placeholder';
  const scripts = goal === 'links' && sign && !isUnfinished ? await reader.read(visit, page) : first;
  const { traits } = scripts;
  const loads = traits.has('loadsCode') || (traits.has('fetches') && !OWN_FORM.test(page.source));
  const isCandidate = isUnfinished || traits.has('routes') || (loads && (sign !== undefined || goal === 'site'));
  return mode === 'always' || isCandidate ? { ...scripts, sign } : undefined;
}
