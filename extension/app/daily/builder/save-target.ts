import { recipeKey, resultOf } from '../../../../shared/pluck/check/check.ts';
import { extract } from '../../../../shared/pluck/check/extract.ts';
import { type PageIndex, textOf } from '../../../../shared/pluck/learn/page/page-index.ts';
import { nameFor, type PluckTarget } from '../../../../shared/pluck/target.ts';
import { shorten } from '../../../../shared/text/format.ts';
import type { LoadedPage } from '../../../background/pluck/load-page.ts';
import { workerMatcher } from '../../../regex/worker-matcher.ts';
import { dueAfter, getPluck, listPluckRows, putPlucks, type StoredTarget } from '../../../storage/pluck/plucks.ts';
import { DEFAULT_INTERVAL_MS } from '../settings.ts';

/** The page that the builder works on. */
export interface BuilderPage {
  /** As the user gave it, before redirects. */
  readonly url: string;
  readonly page: LoadedPage;
  readonly pageIndex: PageIndex;
  /** The target that is being edited. */
  readonly pluck?: StoredTarget;
}

export function suggestedHeading({ url, pageIndex }: BuilderPage): string {
  const [title] = pageIndex.byTag.get('title') ?? [];
  const [lead] = title ? textOf(pageIndex, title).split(/ [|·•–—-] /) : [];
  return shorten(lead || new URL(url).hostname.replace(/^www\./, ''), 60);
}

/** Stores the target with the builder's items, so that the Daily page shows them at once. Gives its id. */
export async function saveTarget(
  { url, page, pluck: opened }: BuilderPage,
  choices: Omit<PluckTarget, 'name' | 'url'>,
): Promise<string> {
  const pluck = opened && (await getPluck(opened.id));
  const taken = (await listPluckRows()).map(({ target }) => target.name);
  const target: PluckTarget = { ...choices, url, name: pluck?.target.name ?? nameFor(choices.title ?? '', taken) };
  const earlier = pluck?.result?.recipe === recipeKey(target) ? pluck?.result : undefined;
  const contentType = `${page.mediaType || 'text/html'}; charset=utf-8`;
  const snapshot = { bytes: new TextEncoder().encode(page.source), contentType, url: page.url };
  const tools = { match: workerMatcher, treeReaders: () => import('../../../../shared/pluck/check/tree-readers.ts') };
  const now = Date.now();
  const result = resultOf(target, await extract(target, snapshot, tools, earlier), earlier, now);
  const row = pluck ?? { id: crypto.randomUUID(), order: now, intervalMs: DEFAULT_INTERVAL_MS };
  await putPlucks([{ ...row, target, result, rendered: page.rendered, dueAt: dueAfter(now, row.intervalMs) }]);
  return row.id;
}
