import { ofSameRecipe, resultOf } from '../../../../shared/pluck/check/check.ts';
import { extract } from '../../../../shared/pluck/check/extract.ts';
import { type PageIndex, textOf } from '../../../../shared/pluck/learn/page/page-index.ts';
import type { Repair } from '../../../../shared/pluck/result.ts';
import { nameFor, type PluckTarget } from '../../../../shared/pluck/target.ts';
import { shorten } from '../../../../shared/text/format.ts';
import type { LoadedPage } from '../../../background/pluck/load-page.ts';
import { workerMatcher } from '../../../regex/worker-matcher.ts';
import { dueAfter, getPluck, listPluckRows, putPlucks, type StoredTarget } from '../../../storage/pluck/plucks.ts';
import { DEFAULT_INTERVAL_MS } from '../settings.ts';

export type TargetChoices = Omit<PluckTarget, 'name' | 'url'>;

/** The page that the builder works on. */
export interface BuilderPage {
  /** As the user gave it, before redirects. */
  readonly url: string;
  readonly page: LoadedPage;
  readonly pageIndex: PageIndex;
  /** The target that is being edited. */
  readonly pluck?: StoredTarget;
  /** What the builder starts with: the stored target, or the choices made before the page was loaded another way. */
  readonly choices?: TargetChoices;
  /** Set when the recipe of `choices` was learnt anew from their items, since the old one finds nothing here. */
  readonly repair?: Repair;
}

export function suggestedHeading({ url, pageIndex }: BuilderPage): string {
  const [title] = pageIndex.byTag.get('title') ?? [];
  const [lead] = title ? textOf(pageIndex, title).split(/ [|·•–—-] /) : [];
  return shorten(lead || new URL(url).hostname.replace(/^www\./, ''), 60);
}

/** Stores the target with the builder's items, so that the Daily page shows them at once. Gives its id. */
export async function saveTarget(
  { url, page, pluck: opened }: Pick<BuilderPage, 'url' | 'page' | 'pluck'>,
  choices: TargetChoices,
): Promise<string> {
  const pluck = opened && (await getPluck(opened.id));
  const taken = (await listPluckRows()).map(({ target }) => target.name);
  const target: PluckTarget = { ...choices, url, name: pluck?.target.name ?? nameFor(choices.title ?? '', taken) };
  // The builder has only the first page. A check then brings the items of the others, as those of another recipe.
  const { pages, ...firstPage } = target;
  const contentType = `${page.mediaType || 'text/html'}; charset=utf-8`;
  const snapshot = { bytes: new TextEncoder().encode(page.source), contentType, url: page.url };
  const tools = { match: workerMatcher, treeReaders: () => import('../../../../shared/pluck/check/tree-readers.ts') };
  const now = Date.now();
  const findings = await extract(target, snapshot, tools, ofSameRecipe(target, pluck?.result));
  const result = resultOf(firstPage, findings, pluck?.result, now);
  const row = pluck ?? { id: crypto.randomUUID(), order: now, intervalMs: DEFAULT_INTERVAL_MS };
  const dueAt = pages ? 0 : dueAfter(now, row.intervalMs);
  await putPlucks([{ ...row, target, result, rendered: page.rendered, dueAt }]);
  return row.id;
}
