import { type Comparison, isSameSnapshot } from '../../diff/compare.ts';
import { placeOf } from '../../diff/match/address-pairs.ts';
import { type AddressEvidence, type VolatileAddress, volatilePattern } from '../../diff/noise/address-evidence.ts';
import { isDocumentAddress } from '../../diff/noise/address-identity.ts';
import { getOrCreate } from '../../get-or-create.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { pause } from '../../pause.ts';
import { DAY, SECOND } from '../../text/duration.ts';
import { unlessEmpty } from '../../unless-empty.ts';
import type { Watch, WatchSecrets } from '../watch.ts';
import { findFailure } from './failure.ts';
import type { CheckContext, FetchedPage, PageSource } from './fetch-page.ts';
import { fetchContent } from './follow-forwards.ts';
import { digestDoubtfulImages } from './image-digests.ts';

/** Long enough for a clock to move, and with it a token that is made from the time. */
export const REFETCH_PAUSE_MS = 1.2 * SECOND;
const VOLATILE_FOR_MS = 7 * DAY;
const REMEMBERED_PATTERNS = 200;

interface ConfirmInput {
  readonly watch: PageSource & Pick<Watch, 'steps'>;
  readonly secrets?: WatchSecrets;
  readonly state: AddressEvidence;
  readonly previous: Snapshot;
  readonly snapshot: Snapshot;
  compare(older: Snapshot, newer: Snapshot, evidence: AddressEvidence): Promise<Comparison>;
  /** Whether a comparison meets the watch's conditions. */
  wouldAlert(comparison: Comparison): boolean;
}

export interface ConfirmedComparison {
  readonly comparison: Comparison;
  /** To be stored for the next check. */
  readonly evidence: AddressEvidence;
  /** The second fetch, where it is to be the next baseline in place of the first. */
  readonly refetched?: FetchedPage;
}

/** Compares a page with its baseline. Where only addresses differ, it fetches more evidence before it decides. */
export async function compareWithEvidence(input: ConfirmInput, context: CheckContext): Promise<ConfirmedComparison> {
  const { watch, state, previous, snapshot, compare } = input;
  const now = context.now();
  const current = state.volatileAddresses?.filter(({ until }) => until > now) ?? [];
  let evidence: AddressEvidence = { volatileAddresses: unlessEmpty(current), imageDigests: state.imageDigests };
  let comparison = await compare(previous, snapshot, evidence);
  if (comparison.addresses.length === 0 || !differsOnlyInAddresses(comparison)) return { comparison, evidence };

  const known = evidence.imageDigests ?? [];
  const imageDigests = await digestDoubtfulImages(comparison, known, watch.url, context);
  if (imageDigests !== known) {
    evidence = { ...evidence, imageDigests: [...imageDigests] };
    comparison = await compare(previous, snapshot, evidence);
  }
  const second = input.wouldAlert(comparison) ? await fetchAgain(input, context) : undefined;
  if (!second || isSameSnapshot(snapshot, second.snapshot)) return { comparison, evidence };

  const again = await compare(snapshot, second.snapshot, evidence).catch(() => undefined);
  if (!again) return { comparison, evidence };
  const counting = new Set(
    comparison.addresses.flatMap(({ after, verdict }) => (verdict === 'counts' ? after.address : [])),
  );
  const earlier = new Map(comparison.addresses.map(({ before, after }) => [after.address, before.address]));
  const differAgain = again.addresses.filter(({ before }) => counting.has(before.address));
  // While a release reaches a site's servers one by one, a download's address goes back and forth. That is not volatile.
  const wentBack = differAgain.filter(
    ({ before, after }) => earlier.get(before.address) === after.address && isDocumentAddress(after.address),
  );
  if (wentBack.length > 0) {
    const withSecond = await compare(previous, second.snapshot, evidence);
    return withSecond.changed ? { comparison, evidence } : { comparison: withSecond, evidence, refetched: second };
  }

  const placesByPattern = new Map<string, Set<number>>();
  for (const { before, after } of differAgain)
    getOrCreate(placesByPattern, volatilePattern(before.address, after.address), () => new Set()).add(placeOf(before));
  if (placesByPattern.size === 0) return { comparison, evidence };
  const volatileAddresses = [
    ...current,
    ...Array.from(
      placesByPattern,
      ([pattern, places]): VolatileAddress => ({ pattern, places: [...places], until: now + VOLATILE_FOR_MS }),
    ),
  ];
  return {
    comparison: await compare(previous, snapshot, { ...evidence, volatileAddresses }),
    evidence: { ...evidence, volatileAddresses: volatileAddresses.slice(-REMEMBERED_PATTERNS) },
  };
}

function differsOnlyInAddresses({ differences }: Comparison): boolean {
  return differences.every(
    ({ replacements, coarse }) =>
      !coarse &&
      replacements.every(({ removed, added }) => [...removed, ...added].every(({ annotation }) => annotation?.target)),
  );
}

/** Undefined for a POST, for steps and when it fails, which leaves the first fetch's verdict standing. */
async function fetchAgain(
  { watch, secrets = {}, snapshot }: ConfirmInput,
  context: CheckContext,
): Promise<FetchedPage | undefined> {
  if (watch.method || watch.steps?.length) return undefined;
  await pause(context.refetchPauseMs ?? REFETCH_PAUSE_MS);
  try {
    const fetched = await fetchContent({ ...watch, retries: 0 }, secrets, context);
    return findFailure(fetched, { requestedUrl: watch.url, previous: snapshot }) ? undefined : fetched;
  } catch {
    context.signal?.throwIfAborted();
    return undefined;
  }
}
