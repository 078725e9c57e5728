import { fromBase64 } from '@exodus/bytes/base64.js';
import { newOnLivePage } from '../../../shared/diff/show/live-page.ts';
import type { LiveHighlightInput } from '../../../shared/watch/watch.ts';
import { exposeToBackground } from '../entry.ts';

// A highlight is painted over the text, so the page's DOM stays as it is.
exposeToBackground('live-highlights', async ({ base64, contentType, url, rules }: LiveHighlightInput) => {
  const before = { bytes: fromBase64(base64), contentType, url };
  const added = await newOnLivePage(before, document, document.baseURI, rules);
  // A jump within the page counts as another visit, which must not wipe what the first one painted.
  const highlight = CSS.highlights.get('sitewake-new') ?? new Highlight();
  for (const { node, start, end } of added) {
    const range = new Range();
    range.setStart(node as Node, start);
    range.setEnd(node as Node, end);
    highlight.add(range);
  }
  CSS.highlights.set('sitewake-new', highlight);
});
