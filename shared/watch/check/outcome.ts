import type { AlertKind } from '../../delivery/message.ts';
import type { Change } from '../../diff/change.ts';
import type { Comparison } from '../../diff/compare.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import type { Movement, Reading } from '../price/reading.ts';
import type { WatchState } from '../state.ts';

export type CheckStatus = 'new' | 'same' | 'changed' | 'failed';

/** Store `state`, `snapshot` and the messages for `alerts` together, or not at all. */
export interface CheckOutcome {
  /** A change that meets no condition is `same`. */
  readonly status: CheckStatus;
  /** When the check failed, `state.failure` says why. */
  readonly state: WatchState;
  /** The next baseline. It also comes with `same`, when the bytes differ in nothing that counts. */
  readonly snapshot?: Snapshot;
  /** The page as it is read from now on, where that way has changed. It takes the place of `snapshot` as the baseline. */
  readonly nextBaseline?: Snapshot;
  /** Present with `changed`. With regions, it covers only those parts of the page. */
  readonly comparison?: Comparison;
  /** What differs from the baseline but does not count. */
  readonly minor?: readonly Change[];
  /** The price or number that a good check found. `withReading` adds it to the watch's history. */
  readonly reading?: Reading;
  /** Present when the change is one of the reading. `summarize(comparison)` then describes it. */
  readonly movement?: Movement;
  readonly alerts: readonly AlertKind[];
}
