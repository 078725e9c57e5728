import type { AlertKind } from '../../delivery/message.ts';
import type { Comparison } from '../../diff/compare.ts';
import type { Snapshot } from '../../html/snapshot.ts';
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
  /** With `changed`. It is for the changes and highlights: its readings may be of a part of the page. */
  readonly comparison?: Comparison;
  /** What the user is to be told. */
  readonly alerts: readonly AlertKind[];
}
