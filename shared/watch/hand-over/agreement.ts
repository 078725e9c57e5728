import type { WatchState } from '../state.ts';
import type { Offer } from './hand-over.ts';

/** How the baseline was read. */
export function wayOf({ drawing }: WatchState): string {
  return `${drawing?.way ?? 'fetched'} ${drawing?.steps ?? ''}`;
}

/** The settings that decide what a fetch gets and how it is read. A setting that is added later counts unless named. */
function sourceOf({ watch, secrets, state }: Offer): string {
  const { name, prefix, tags, intervalMs, during, timeZone, color, delivery, rules, ...source } = watch;
  // A pick's traits are learned again from each good copy.
  return JSON.stringify([source, { ...rules, picks: undefined }, { ...secrets, webhooks: undefined }, wayOf(state)]);
}

/**
 * Whether an agreement with one copy also holds for the next. It does not after a change that only the browser saw, since
 * that may come of signing in. Conditions and `additionsOnly` can hide such a change, so there any new copy counts.
 */
export function keepsAgreement(before: Offer, after: Offer): boolean {
  const { conditions = {}, rules } = after.watch;
  const hidesChanges = rules?.additionsOnly || Object.values(conditions).some((value) => value !== undefined);
  return (
    sourceOf(before) === sourceOf(after) &&
    before.state.changedAt === after.state.changedAt &&
    !(hidesChanges && before.baselineAt !== after.baselineAt) &&
    // The site may let the browser in and still turn the host away.
    !(before.state.failure && !after.state.failure)
  );
}

/** The check whose status is `same` only if the host's fetch agrees with the browser's copy. */
export function trialOf(offer: Offer): Offer {
  const { conditions, alwaysSend, rules, ...watch } = offer.watch;
  // Without validators, since a site may answer 304 whoever asks.
  const { etag, lastModified, failure, ...state } = offer.state;
  return { ...offer, watch: { ...watch, rules: { ...rules, additionsOnly: undefined } }, state };
}
