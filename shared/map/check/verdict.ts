import type { TroubleCode } from '../../trouble-code.ts';
import type { PageResult } from '../site-map.ts';

/** A request that did not bring the page. */
export interface Failure {
  readonly code: TroubleCode;
  readonly message: string;
  readonly status?: number;
  /** The address is within the scope of the crawl. */
  readonly isOwn: boolean;
}

export type Verdict = Pick<PageResult, 'state' | 'status' | 'problem' | 'doubt' | 'unfinished'>;

/** Sitewake chose not to read these, or could not, which says nothing about the link. */
const NOT_READ = new Set<string>([
  'no-access',
  'private-address',
  'too-large',
  'no-browser',
  'browser-failed',
  'needs-drawing',
]);
const BROKEN = new Set<string>(['redirect-loop', 'bad-redirect', 'soft-404']);
/** A server did answer, but the answer proves nothing either way. */
const INCONCLUSIVE = new Set<string>(['redirect-blocked', 'catch-all', 'script-link']);
/** A host that is gone fails like this, and so does every host while the network is down. */
const DEAD_HOST = new Set<string>(['unknown-host', 'unreachable', 'bad-certificate']);
const GUARD_STATUSES = [401, 429, 451];
/** Other sites also turn robots away with these. */
const OUTSIDE_GUARD_STATUSES = [400, 403, 405, 406, 412, 418];
const TEMPORARY_STATUSES = [407, 408, 421, 425];

export function isBlocked({ code, status = 0, isOwn }: Failure): boolean {
  const isGuard = GUARD_STATUSES.includes(status) || (!isOwn && OUTSIDE_GUARD_STATUSES.includes(status));
  return code === 'challenge' || isGuard || status >= 600;
}

/** Whether an outage fails in the same way, so that the link is broken only if other addresses answer meanwhile. */
export function needsControl(failure: Failure): boolean {
  const { code, status, isOwn } = failure;
  return status === 500 || (isOwn ? status === 403 : DEAD_HOST.has(code));
}

/** `isConfirmed` means that it failed a second time, while a control address answered. */
export function verdictOn(failure: Failure, isConfirmed = false): Verdict {
  const { code, message: problem, status = 0, isOwn } = failure;
  const unread = { state: 'unread', status, problem } as const;
  if (NOT_READ.has(code)) return { ...unread, problem: `Not read: ${problem}` };
  if (INCONCLUSIVE.has(code)) return { ...unread, doubt: 'unchecked' };
  // A members' area is closed by design, so the rest of the site can still be called whole.
  if (isBlocked(failure)) return { ...unread, doubt: 'blocked', unfinished: (isOwn && status !== 401) || undefined };
  const isRefused = status >= 300 && status < 500 && !TEMPORARY_STATUSES.includes(status);
  if (needsControl(failure) ? isConfirmed : isRefused || BROKEN.has(code)) return { state: 'broken', status, problem };
  return { ...unread, doubt: 'unchecked', unfinished: isOwn || undefined };
}
