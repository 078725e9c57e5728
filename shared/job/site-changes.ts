import * as v from 'valibot';
import { count } from '../text/format.ts';

const text = v.optional(v.string());

const pageChangeSchema = v.object({
  url: v.string(),
  title: v.string(),
  /** Its file, from the copy's folder, while the copy has one. */
  path: text,
  /** One line on what changed. */
  summary: text,
  /** The page with its changes marked, or the last version of one that was cleared away. From the copy's folder. */
  highlighted: text,
  /** The further pages with the very same change, as when a menu has changed. */
  alsoOn: v.optional(v.array(v.string())),
});
const pages = v.array(pageChangeSchema);

/** What one update found. */
export const siteChangesSchema = v.object({ at: v.number(), added: pages, changed: pages, removed: pages });

export type PageChange = v.InferOutput<typeof pageChangeSchema>;
export type SiteChanges = v.InferOutput<typeof siteChangesSchema>;
export type ChangeLists = Omit<SiteChanges, 'at'>;

export const CHANGE_KINDS = [
  ['changed', 'Changed'],
  ['added', 'Added'],
  ['removed', 'Removed'],
] as const;

export function hasChanges(changes: ChangeLists): boolean {
  return CHANGE_KINDS.some(([kind]) => changes[kind].length > 0);
}

export function headingOf({ title, alsoOn }: PageChange): string {
  return alsoOn ? `The same change on ${count(alsoOn.length + 1, 'page')}` : title;
}

/** Such as `2 pages changed, 1 added, and the same change on 500 pages`. */
export function describeChanges(changes: ChangeLists): string {
  const own = CHANGE_KINDS.map(([kind]) => ({ kind, amount: changes[kind].filter(({ alsoOn }) => !alsoOn).length }))
    .filter(({ amount }) => amount > 0)
    .map(({ kind, amount }, at) => `${at === 0 ? count(amount, 'page') : amount.toLocaleString('en')} ${kind}`)
    .join(', ');
  const shared = changes.changed.filter(({ alsoOn }) => alsoOn);
  if (shared.length === 0) return own || 'No page changed';
  const holders = new Set(shared.flatMap(({ url, alsoOn = [] }) => [url, ...alsoOn]));
  const repeated = `${count(shared.length, 'change')} shared by ${count(holders.size, 'page')}`;
  return own ? `${own}, and ${repeated}` : repeated;
}
