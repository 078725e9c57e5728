import type { VNode } from 'preact';
import { isFailing } from '../../../shared/watch/state.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';

const FAILURES: Readonly<Record<string, string>> = {
  'signed-out': 'Signed out',
  'sign-in-failed': 'Sign-in failed',
  'step-failed': 'Step failed',
  'no-access': 'No permission',
  moved: 'Moved',
  'redirect-blocked': 'Redirected',
  'region-missing': 'Region lost',
  'storage-full': 'Disk full',
  offline: 'Offline',
};

export function StatusBadge({ row: { watch, state }, unread }: { row: WatchRow; unread: boolean }): VNode {
  if (watch.paused && !isFailing(watch, state)) return <span class="badge">Paused</span>;
  if (state.failure) return <span class="badge bad">{FAILURES[state.failure.code] ?? 'Failed'}</span>;
  if (unread) return <span class="badge accent">Changed</span>;
  return state.checkedAt ? <span class="badge good">Watching</span> : <span class="badge">Waiting</span>;
}
