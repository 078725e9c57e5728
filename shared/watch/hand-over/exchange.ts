// The browser's side of the hand-over. The caller sees to it that only one of these runs for a watch at a time.
import { DAY, MINUTE } from '../../text/duration.ts';
import { needsUser } from '../check/failure.ts';
import type { CheckReport } from '../check-report.ts';
import type { WatchState } from '../state.ts';
import type { WatchWithSecrets } from '../watch.ts';
import { wayOf } from './agreement.ts';
import type {
  Collected,
  CollectedReport,
  HostEntry,
  Offer,
  PackedPage,
  PutRequest,
  Receipt,
  Standing,
} from './hand-over.ts';

export interface BrowserWatch extends WatchWithSecrets {
  readonly state: WatchState;
  /** Absent before the first good check, and when the watch starts over. */
  readonly baselineAt?: number;
  /** The id of the last report that it stored. */
  readonly collected?: string;
}

export interface HandOverContext {
  collect(id: string, after?: string): Promise<Collected>;
  /** Undefined when it is refused, as there is a report to collect first. */
  put(request: PutRequest): Promise<{ entry?: HostEntry } | undefined>;
  /** `deleted` for as long as Undo may bring it back. */
  load(id: string): Promise<BrowserWatch | 'deleted' | undefined>;
  loadPage(id: string, at: number): Promise<PackedPage | undefined>;
  /** Stores the report and its id as `collected`, in one transaction. */
  store(id: string, collected: CollectedReport): Promise<void>;
  storeReceipt(id: string, receipt: Receipt): Promise<void>;
}

/** A copy that is older than this at its trial may differ only because the page has changed since. */
const FRESH_MS = 5 * MINUTE;

function offerOf({ watch, secrets, state, baselineAt }: BrowserWatch): Offer | undefined {
  const isOffered = baselineAt !== undefined && !watch.paused && !(state.failure && needsUser(state.failure));
  return isOffered ? { watch, secrets, state, baselineAt } : undefined;
}

async function digestOf(id: string, { watch, secrets, state }: BrowserWatch): Promise<string> {
  const text = JSON.stringify([id, watch, secrets, wayOf(state)]);
  const hash = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return new BigUint64Array(hash)[0]?.toString(16) ?? '';
}

/** Whether the host checks the watch, or may begin to at any moment. */
export function isWithHost(standing?: Standing): boolean {
  return standing !== undefined && standing.agreement !== 'differs';
}

/** Whether a trial failed on an old copy, so that a fresh one deserves another. */
export function wantsFreshCopy({ agreement, awaitsEdit, triedAt = 0, checkedAt = 0 }: Standing): boolean {
  return agreement === 'differs' && !awaitsEdit && triedAt - checkedAt > FRESH_MS;
}

function isOutdated(standing: Standing, { state, baselineAt }: Offer): boolean {
  const { checkedAt = 0, changedAt } = state;
  if (isWithHost(standing)) return checkedAt !== standing.checkedAt || baselineAt !== standing.baselineAt;
  if (standing.awaitsEdit) return false;
  // A page behind a sign-in differs every time, so it is not tried after every check.
  const isWorthAnotherTrial = wantsFreshCopy(standing) || checkedAt - (standing.triedAt ?? 0) > DAY;
  return changedAt !== standing.changedAt || (checkedAt !== standing.checkedAt && isWorthAnotherTrial);
}

/** What the host has to be told about a watch, if anything. The request still lacks its page. */
export async function nextPut(
  id: string,
  local: BrowserWatch | 'deleted' | undefined,
  { isOn, entry }: Collected,
): Promise<PutRequest | undefined> {
  if (!local || entry?.receipt) return entry && { id, discard: true };
  const offer = isOn && local !== 'deleted' ? offerOf(local) : undefined;
  const { standing } = entry ?? {};
  if (!offer) return standing && { id };
  const digest = await digestOf(id, offer);
  return !standing || standing.digest !== digest || isOutdated(standing, offer) ? { id, offer, digest } : undefined;
}

/** Stores what the host has found, then gives it the watch as it is now. Returns how the watch stands there. */
export async function exchange(id: string, context: HandOverContext): Promise<Standing | undefined> {
  for (;;) {
    const local = await context.load(id);
    const isHere = typeof local === 'object';
    const answer = await context.collect(id, isHere ? local.collected : undefined);
    if (isHere && answer.next) {
      await context.store(id, answer.next);
      continue;
    }
    const { standing, receipt } = answer.entry ?? {};
    if (isHere && receipt) await context.storeReceipt(id, receipt);
    const request = await nextPut(id, local, answer);
    if (!request) return standing;
    const { offer } = request;
    const lacksPage = offer && !(isWithHost(standing) && standing?.baselineAt === offer.baselineAt);
    const page = lacksPage ? await context.loadPage(id, offer.baselineAt) : undefined;
    const accepted = await context.put(lacksPage && !page ? { id } : { ...request, page });
    if (accepted && !receipt) return accepted.entry?.standing;
  }
}

/**
 * Commits a check that raised an alert, of a watch that is with the host. It goes to the host's reports first, and comes
 * back from there like any other. So of two checks that saw one change, only the first to arrive there counts.
 * False if that was the host's.
 */
export async function submit(
  id: string,
  checked: BrowserWatch,
  reports: CollectedReport[],
  context: HandOverContext,
): Promise<boolean> {
  const { state } = reports.at(-1)?.report ?? checked;
  const baselineAt = reports.some(({ page }) => page) ? state.checkedAt : checked.baselineAt;
  const offer = offerOf({ ...checked, state, baselineAt });
  const accepted = await context.put({ id, offer, digest: await digestOf(id, { ...checked, state }), reports });
  await exchange(id, context);
  return accepted !== undefined;
}

/** The report without the messages that the host sent before `schedule off` deleted its own. */
export function withoutRepeats(report: CheckReport, receipt?: Receipt): CheckReport {
  if (!receipt || receipt.fingerprint !== report.fingerprint) return report;
  const messages = report.messages.filter(
    ({ alert, to }) => alert.kind !== 'changed' || receipt.unsent.includes(to.kind),
  );
  return { ...report, messages };
}
