import type { Snapshot } from '../../shared/html/snapshot.ts';
import type { CheckOutcome } from '../../shared/watch/check/outcome.ts';
import type { WatchState } from '../../shared/watch/state.ts';
import type { ListedWatch } from './list/list-file.ts';
import { queueAlerts } from './queue-alerts.ts';
import type { WatchStore } from './store/store.ts';

/** What a check needs of a watch, whether that comes from a list or from a browser. */
export type WatchToCheck = Omit<ListedWatch, 'line' | 'page' | 'positionId'>;

/** What a check starts from, and where its outcome goes. */
export interface CheckRecord {
  readonly state: WatchState;
  /** The user name with which the baseline was fetched. */
  readonly user?: string;
  baseline(): Promise<Snapshot | undefined>;
  commit(outcome: CheckOutcome): Promise<void>;
}

export interface CheckStore {
  /** With these two, another process can open the same store. */
  readonly kind: 'list' | 'hand-over' | 'trial';
  readonly folder: string;
  open(listed: WatchToCheck): CheckRecord | Promise<CheckRecord>;
}

export function listCheckStore(store: WatchStore): CheckStore {
  function open(listed: WatchToCheck): CheckRecord {
    const record = store.record(listed.id);
    const { state } = record;
    const user = listed.secrets.login?.user;
    async function commit(outcome: CheckOutcome): Promise<void> {
      // The baseline is saved last, so a run that is killed before that finds the change again next time.
      if (outcome.alerts.length > 0) await queueAlerts(listed, state, outcome, store);
      const { failure } = outcome.state;
      const baseline = outcome.nextBaseline ?? outcome.snapshot;
      if (baseline || failure || differs(state, outcome.state) || record.user !== user)
        await record.save(outcome.state, failure ? record.user : user, baseline);
    }
    return { ...record, commit };
  }
  return { kind: 'list', folder: store.folder, open };
}

/** The time of the check alone is not worth a write. */
function differs(one: WatchState, other: WatchState): boolean {
  return (['etag', 'lastModified', 'fits', 'isContent', 'failure', 'drawing'] as const).some(
    (field) => one[field] !== other[field] && JSON.stringify(one[field]) !== JSON.stringify(other[field]),
  );
}
