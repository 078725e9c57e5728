import * as v from 'valibot';
import { stashSchema } from '../../../shared/stash/stash.ts';
import type { TableDefinition } from '../schema.ts';

const stash = v.object({
  ...stashSchema.entries,
  id: v.string(),
  /** When it was made or last added to. The latest is where shortcuts and menus put things. */
  usedAt: v.number(),
});

/** Every link of a member, to link it to later ones. A private page's links may hold tokens, so no backup has them. */
const outlinks = v.object({ stash: v.string(), url: v.string(), links: v.array(v.string()) });

export type StoredStash = v.InferOutput<typeof stash>;

declare module '../schema.ts' {
  interface Schema {
    stashes: { key: string; value: StoredStash };
    stashOutlinks: { key: [stash: string, url: string]; value: v.InferOutput<typeof outlinks> };
  }
}

export const tables: readonly TableDefinition[] = [
  { name: 'stashes', keyPath: 'id', holds: 'lists', row: stash },
  { name: 'stashOutlinks', keyPath: ['stash', 'url'], holds: 'scratch', row: outlinks },
];
