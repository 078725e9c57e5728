import { findObstacle, type ObstacleContext } from '../../obstacles/find-obstacle.ts';
import { DAY } from '../../text/duration.ts';
import { codeOf, messageOf } from '../../trouble.ts';
import type { TroubleCode } from '../../trouble-code.ts';
import type { WatchFailure, WatchState } from '../state.ts';
import type { FetchedPage } from './fetch-page.ts';
import type { CheckOutcome } from './outcome.ts';

/** Why one check failed. */
export interface FailureCause extends Pick<WatchFailure, 'code' | 'message' | 'movedTo' | 'isJudged'> {
  readonly waitMs?: number;
}

/** These failures last until the user acts, so they raise an alert at once. */
const NEEDS_USER = new Set<TroubleCode>([
  'signed-out',
  'sign-in-failed',
  'no-browser',
  'no-access',
  'no-body',
  'moved',
  'redirect-blocked',
  'region-missing',
  'content-elsewhere',
  'bad-selector',
  'not-text',
]);
const LONGEST_RETRY_AFTER_MS = DAY;

const STATUSES: Readonly<Record<number, string>> = {
  403: 'access is forbidden',
  404: 'the page was not found',
  410: 'the page is gone',
  429: 'too many requests',
  500: 'the server has an error',
  502: 'the server behind it does not answer',
  503: 'the service is unavailable',
  504: 'the server behind it does not answer',
};

/** Says why a reply is not the wanted page, such as an error status or a login form. Undefined for a good reply. */
export function findFailure(fetched: FetchedPage, circumstances: ObstacleContext): FailureCause | undefined {
  const { status, snapshot, header, waitMs } = fetched;
  const obstacle = findObstacle(snapshot, { ...circumstances, header });
  if (status === 401) {
    return { code: 'signed-out', message: 'The site asks you to sign in, or refuses the password (HTTP 401).' };
  }
  const isChallenge = obstacle?.code === 'challenge';
  if (isChallenge || (obstacle?.code === 'signed-out' && status < 404)) {
    return { ...obstacle, isJudged: obstacle.isJudged && status < 300, waitMs };
  }
  if (status < 200 || status > 299) {
    const meaning = STATUSES[status];
    return { code: 'http-error', message: `The site answered HTTP ${status}${meaning ? `: ${meaning}` : ''}.`, waitMs };
  }
  // An address that has always redirected to another site, such as a short link, has not moved.
  const { requestedUrl, previous } = circumstances;
  if (previous && !areNestedDomains(snapshot.url, requestedUrl) && !areNestedDomains(snapshot.url, previous.url)) {
    const message = `The page now redirects to another site, ${snapshot.url}. If that is right, watch that address.`;
    return { code: 'moved', message, movedTo: snapshot.url };
  }
  return obstacle;
}

function areNestedDomains(one: string, other: string): boolean {
  const [a = '', b = ''] = [one, other].map((url) => `.${new URL(url).hostname.replace(/^www\./, '')}`);
  return a.endsWith(b) || b.endsWith(a);
}

export function needsUser({ code }: Pick<WatchFailure, 'code'>): boolean {
  return NEEDS_USER.has(code);
}

export function causeOf(error: unknown): FailureCause {
  return { code: codeOf(error) ?? 'failed', message: messageOf(error) };
}

/** Counts one more failure in a row. They raise one alert, and a second only if the user is then signed out. */
export function failedOutcome(
  state: WatchState,
  { waitMs, ...cause }: FailureCause,
  now: number,
  alertAfter: number,
): CheckOutcome {
  const earlier = state.failure;
  const count = (earlier?.count ?? 0) + 1;
  const alert = earlier?.alerted
    ? /^(?:signed-out|sign-in-failed)$/.test(cause.code) && earlier.alerted !== cause.code
    : count >= alertAfter || needsUser(cause);
  const retryAt = waitMs ? now + Math.min(waitMs, LONGEST_RETRY_AFTER_MS) : undefined;
  const alerted = alert ? cause.code : earlier?.alerted;
  const failure = { ...cause, since: earlier?.since ?? now, count, retryAt, alerted };
  return { status: 'failed', state: { ...state, checkedAt: now, failure }, alerts: alert ? ['failed'] : [] };
}
