import { join } from 'node:path';
import * as v from 'valibot';
import { type Comparison, compareSnapshots } from '../../../shared/diff/compare.ts';
import type { AddressEvidence } from '../../../shared/diff/noise/address-evidence.ts';
import { ignoredBlockSchema, type Rules } from '../../../shared/diff/rules.ts';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import type { JobContext } from '../../../shared/job/progress.ts';
import type { Fetcher } from '../../../shared/net/fetcher.ts';
import { pause } from '../../../shared/pause.ts';
import { DAY } from '../../../shared/text/duration.ts';
import { codeOf } from '../../../shared/trouble.ts';
import { compareWithEvidence, REFETCH_PAUSE_MS } from '../../../shared/watch/check/confirm-addresses.ts';
import { findFailure } from '../../../shared/watch/check/failure.ts';
import { fetchPage } from '../../../shared/watch/check/fetch-page.ts';
import { refetchForVolatileBlocks } from '../../../shared/watch/check/volatile-blocks.ts';
import { watchStateSchema } from '../../../shared/watch/state.ts';
import { readStoredFile, writeStoredFile } from '../../files/stored-file.ts';
import { CHANGES_FOLDER } from './reports.ts';

const pageSchema = v.object({
  blocks: v.array(v.object({ ignore: v.array(ignoredBlockSchema), until: v.number() })),
  volatileAddresses: watchStateSchema.entries.volatileAddresses,
});
type PageParts = v.InferOutput<typeof pageSchema>;
const FORMAT = { name: 'sitewake-volatile', version: 1, schema: v.object({ pages: v.record(v.string(), pageSchema) }) };

/** After this a block must prove itself again, so that one which has come to rest is watched once more. */
const BLOCKS_KEPT_MS = 30 * DAY;
/** A block that rotates may show the same twice by chance, so a page that has not held still is asked this often. */
const ROUNDS = 3;

/** How the pages of a watched site are fetched again. */
export interface RefetchContext extends Pick<JobContext, 'signal' | 'emit'> {
  readonly fetcher: Fetcher;
}

/**
 * The counters, rotating blocks and tokens of a site's pages. Each page has its own, since a rule that was learnt on one
 * might match real content on another.
 */
export class VolatileParts {
  readonly #file: string;
  readonly #pages = new Map<string, PageParts>();

  constructor(
    folder: string,
    private readonly context: RefetchContext,
  ) {
    this.#file = join(folder, CHANGES_FOLDER, 'volatile.json');
  }

  /** What a damaged file held is learnt again. */
  async open(): Promise<this> {
    const stored = await readStoredFile(FORMAT, this.#file).catch((error) => {
      if (codeOf(error) === 'too-new') throw error;
      return undefined;
    });
    const isCurrent = ({ until }: { until: number }): boolean => until > Date.now();
    for (const [url, { blocks, volatileAddresses }] of Object.entries(stored?.pages ?? {}))
      this.#set(url, { blocks: blocks.filter(isCurrent), volatileAddresses: volatileAddresses?.filter(isCurrent) });
    return this;
  }

  #set(url: string, parts: PageParts): void {
    if (parts.blocks.length > 0 || parts.volatileAddresses?.length) this.#pages.set(url, parts);
  }

  /** Undefined for a page without such parts. */
  rulesFor(url: string): Rules | undefined {
    const { blocks, volatileAddresses } = this.#pages.get(url) ?? {};
    return blocks && { ignoreBlocks: blocks.flatMap(({ ignore }) => ignore), evidence: { volatileAddresses } };
  }

  /** Fetches a changed page again, as a watch does. False if nothing was learnt, which leaves its change standing. */
  async learn(url: string, versions: () => readonly [Snapshot, Snapshot]): Promise<boolean> {
    const before = JSON.stringify(this.#pages.get(url));
    await this.#refetch(url, versions).catch(() => undefined);
    return JSON.stringify(this.#pages.get(url)) !== before;
  }

  async #refetch(url: string, versions: () => readonly [Snapshot, Snapshot]): Promise<void> {
    const context = { ...this.context, now: Date.now };
    // The saved version may be minutes old, and a block that has changed since then is news.
    const first = await fetchPage({ url }, {}, {}, context);
    const [previous, snapshot] = versions();
    if (first.snapshot.url !== url || findFailure(first, { requestedUrl: url, previous })) return;
    const compare = (older: Snapshot, newer: Snapshot, evidence?: AddressEvidence): Promise<Comparison> =>
      compareSnapshots(older, newer, { ...this.rulesFor(url), ...(evidence && { evidence }) });
    for (let round = 0; round < ROUNDS; round++) {
      await pause(REFETCH_PAUSE_MS);
      const found = await refetchForVolatileBlocks({ url }, {}, first.snapshot, this.rulesFor(url) ?? {}, context);
      for (const { before, after } of found) {
        const text = `${url}: this changes at each fetch, and is ignored: ${after || before}`;
        context.emit({ kind: 'log', level: 'info', text });
      }
      const state = this.#pages.get(url) ?? { blocks: [] };
      const blocks = [...state.blocks, ...found.map(({ ignore }) => ({ ignore, until: Date.now() + BLOCKS_KEPT_MS }))];
      this.#set(url, { ...state, blocks });
      const { comparison, evidence } = await compareWithEvidence(
        { watch: { url }, state, previous, snapshot, compare, wouldAlert: ({ changed }) => changed },
        context,
      );
      this.#set(url, { blocks, volatileAddresses: evidence.volatileAddresses });
      if (!comparison.changed || !(await compare(snapshot, first.snapshot)).changed) return;
    }
  }

  save(): Promise<void> {
    return writeStoredFile(FORMAT, this.#file, { pages: Object.fromEntries(this.#pages) });
  }
}
