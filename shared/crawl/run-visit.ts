import type { Reply } from '../net/fetcher.ts';
import { codeOf, messageOf, Trouble } from '../trouble.ts';
import {
  finishUnchanged,
  followSavedLinks,
  handleRedirect,
  probeRedirect,
  readReply,
  requestVisit,
  type VisitContext,
} from './fetch-visit.ts';
import type { Pacing, RequestSlot } from './pacing.ts';
import { backOff, FAILURE_LIMITS, failureWeight, StatusTrouble, triesFor } from './retries.ts';
import type { Robots } from './robots.ts';
import { originOf } from './scope.ts';
import type { Visit } from './visit.ts';

/** What decides whether an origin is still asked. */
export interface OriginHealth {
  readonly origin: string;
  robots?: Robots;
  failureScore: number;
}

interface VisitStart {
  readonly site: OriginHealth;
  readonly pacing: Pacing;
  /** For the first try. */
  readonly slot: RequestSlot;
  /** Present when drawing has fetched the address already. */
  readonly reply?: Reply;
  /** Called when the reply proves to be a file without links. */
  onFile(): void;
}

/** For a visit whose saved copy is fresh, so that it sends no request. */
export const NO_REQUEST: RequestSlot = { replied: () => undefined, end: () => undefined };

/** Takes one visit through its redirects and retries, until it is saved or has failed. False when the crawl was stopped. */
export async function runVisit(
  context: VisitContext & { readonly signal: AbortSignal },
  first: Visit,
  start: VisitStart,
): Promise<boolean> {
  const { site, pacing, onFile } = start;
  let visit = first;
  for (let tries = 1, { slot } = start; ; tries++) {
    try {
      context.signal.throwIfAborted();
      refuseIfGivenUp(site, visit);
      if (slot === NO_REQUEST && !start.reply) {
        finishUnchanged(context, visit);
        break;
      }
      context.onEvent({ kind: 'request', visit });
      const reply = (tries === 1 && start.reply) || (await requestVisit(context, visit));
      slot.replied(reply);
      if (reply.status < 400 || reply.status === 404) site.failureScore = 0;
      const probing = probeRedirect(context, visit, reply);
      // The probe makes requests of its own, which need this slot.
      if (probing) slot.end();
      await probing;
      const arrived = handleRedirect(context, visit, reply);
      if (!arrived) break;
      visit = arrived;
      await readReply(context, visit, reply, { onRead: slot.end, onFile });
      break;
    } catch (error) {
      slot.end();
      if (context.signal.aborted) return false;
      if (tries >= triesFor(error) || site.failureScore >= FAILURE_LIMITS.retries) {
        site.failureScore += failureWeight(error);
        fail(context, visit, error);
        break;
      }
      await backOff(error, tries, context.signal);
    } finally {
      slot.end();
    }
    slot = await pacing.acquire(originOf(visit.url));
  }
  visit.state = 'done';
  return true;
}

function refuseIfGivenUp({ origin, robots, failureScore }: OriginHealth, { named, needed }: Visit): void {
  if (named) return;
  if (failureScore >= FAILURE_LIMITS.requests) {
    throw new Trouble('gave-up', `${origin} has stopped answering, so it was not asked.`);
  }
  if (robots?.isFailing && !needed) {
    throw new Trouble('robots-failing', `${origin}/robots.txt gives a server error, which means keep out.`);
  }
}

function fail(context: VisitContext, visit: Visit, error: unknown): void {
  const status = error instanceof StatusTrouble ? error.status : undefined;
  context.onEvent({ kind: 'failed', visit, code: codeOf(error) ?? 'failed', message: messageOf(error), status });
  if (visit.named && context.store?.hasCopy?.(visit)) context.frontier.addScopeOf(visit);
  followSavedLinks(context, visit, status);
}
