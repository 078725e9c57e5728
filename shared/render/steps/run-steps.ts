import { LIMITS } from '../../limits.ts';
import { findObstacle } from '../../obstacles/find-obstacle.ts';
import { summarizeReply } from '../../obstacles/reply-summary.ts';
import { pause } from '../../pause.ts';
import { SECOND } from '../../text/duration.ts';
import { escapeRegExp } from '../../text/escape.ts';
import { codeOf, Trouble } from '../../trouble.ts';
import type { BrowserPage } from '../driver.ts';
import { type ActResult, act } from '../in-page/act.ts';
import { restartActivity } from '../in-page/state.ts';
import { orNothing, untilRendered } from '../settle.ts';
import { type DrawnSnapshot, snapshotPage } from '../snapshot-page.ts';
import { REFUSED_SIGN_IN } from '../wording.ts';
import type { Step } from './step.ts';
import { nameOfStep } from './syntax.ts';

/** How long a step looks for its element on a page that has settled. */
const SEARCH_MS = 2 * SECOND;

const PROBLEMS: Record<Exclude<ActResult['outcome'], 'done'>, (step: Step, result: ActResult) => string> = {
  missing: () => 'found nothing on the page.',
  disabled: () => 'found only an element that is disabled.',
  'no-option': ({ text }) => `found no choice “${text}”.`,
  'wrong-element': ({ action }) =>
    `found an element that is no ${action === 'fill' ? 'text field' : 'list of choices'}.`,
  'bad-selector': () => 'has a selector that the browser does not understand.',
  'other-origin': ({ origin }, result) =>
    `is for ${origin}, but its field is on ${result.origin}, so nothing was typed. If that is right, write "on ${result.origin}" before the step's "=".`,
};

function stepTrouble(steps: readonly Step[], step: Step, problem: string): Trouble {
  return new Trouble('step-failed', `Step ${steps.indexOf(step) + 1} (${nameOfStep(step)}) ${problem}`);
}

/** Throws for a step whose secret was left behind, before any other step has acted. */
export function requireSecrets(steps: readonly Step[]): void {
  const step = steps.find(({ action, text }) => action === 'fill' && text === undefined);
  if (step) throw stepTrouble(steps, step, 'has no text, since exports and backups leave secrets out. Enter it again.');
}

/** Does the steps on a page that has settled, and reads it. No password that was typed is in the copy. */
export async function snapshotAfterSteps(
  page: BrowserPage,
  steps: readonly Step[],
  url: string,
  signal?: AbortSignal,
): Promise<DrawnSnapshot & { readonly skippedSteps: number[] }> {
  const { host, origin } = new URL(url);
  const passwords: Step[] = [];
  const skippedSteps: number[] = [];
  let signInStep: Step | undefined;
  try {
    for (const [index, step] of steps.entries()) {
      // Without its field, there is nothing for a key to send.
      const isIdle = step.optional && step.action === 'press' && skippedSteps.includes(index - 1);
      const result: ActResult = isIdle ? { outcome: 'missing' } : await attempt(page, { origin, ...step }, signal);
      if (step.optional && (result.outcome === 'missing' || result.outcome === 'disabled')) {
        skippedSteps.push(index);
        continue;
      }
      if (result.outcome !== 'done') throw stepTrouble(steps, step, PROBLEMS[result.outcome](step, result));
      if (step.action === 'fill' && result.isPassword) passwords.push(step);
      else if (step.action === 'click' || step.action === 'press') signInStep = passwords.at(-1);
      // Typing loads little, and the next step looks for its element for a while.
      const isBrief = index < steps.length - 1 && /fill|select|wait/.test(step.action);
      await untilRendered(page, host, signal, { isBrief });
    }
  } catch (error) {
    // A refused sign-in is often why a later step finds nothing.
    if (signInStep && codeOf(error) === 'step-failed')
      await requireSignedIn(page, await snapshotPage(page), signInStep, url);
    throw error;
  }
  const snapshot = await snapshotPage(page);
  if (signInStep) await requireSignedIn(page, snapshot, signInStep, url);
  return { ...withoutPasswords(snapshot, passwords), skippedSteps };
}

async function attempt(page: BrowserPage, step: Step, signal?: AbortSignal): Promise<ActResult> {
  if (step.action === 'wait' && !step.selector) {
    await pause(Number.parseFloat(step.text ?? '') * SECOND);
    return { outcome: 'done' };
  }
  const searchMs = step.action === 'wait' && !step.optional ? LIMITS.drawingMs : step.optional ? 0 : SEARCH_MS;
  for (const deadline = Date.now() + searchMs; ; await pause(100)) {
    signal?.throwIfAborted();
    await orNothing(page.evaluate(restartActivity, 'MAIN').catch(() => undefined));
    // A step that leads to another page may get no answer, and must not be done twice.
    const unanswered: ActResult = { outcome: step.action === 'wait' ? 'missing' : 'done' };
    const result = (await orNothing(page.evaluate(act, undefined, step).catch(() => undefined))) ?? unanswered;
    if (!/missing|disabled|no-option/.test(result.outcome) || Date.now() >= deadline) return result;
  }
}

/** Trying a wrong password at every check could lock the account, so this failure has a code of its own. */
async function requireSignedIn(page: BrowserPage, snapshot: DrawnSnapshot, step: Step, url: string): Promise<void> {
  // The site is down, which says nothing of the password.
  if (snapshot.status >= 500 || snapshot.requests?.failed.some(({ status }) => status >= 500)) return;
  const field = await page.evaluate(act, undefined, { action: 'wait', selector: step.selector });
  const summary = summarizeReply(snapshot)?.page;
  const isRefused =
    field.isPassword ||
    snapshot.status === 401 ||
    snapshot.status === 403 ||
    (summary && !summary.isLong && REFUSED_SIGN_IN.test(summary.text)) ||
    findObstacle(snapshot, { requestedUrl: url })?.code === 'signed-out';
  if (isRefused) throw new Trouble('sign-in-failed', 'The site did not accept the sign-in of the steps.');
}

/** A page may echo a password, and a form may put it into the address. */
function withoutPasswords(snapshot: DrawnSnapshot, steps: readonly Step[]): DrawnSnapshot {
  const spellings = steps.flatMap(({ text = '' }) => {
    const inText = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    const inForm = new URLSearchParams({ _: text }).toString().slice(2);
    return [text, inText, inText.replaceAll('"', '&quot;'), inForm, encodeURIComponent(text)].filter(Boolean);
  });
  if (spellings.length === 0) return snapshot;
  // A short password is masked only as a whole word, or it would be found all over the markup.
  const sources = spellings.map((each) =>
    each.length < 8 ? `(?<![\\w<])${escapeRegExp(each)}(?!\\w)` : escapeRegExp(each),
  );
  const mask = (text: string): string => text.replace(new RegExp(sources.join('|'), 'g'), '***');
  const { bytes, url, requests } = snapshot;
  const [origin = ''] = /^[^/]*\/\/[^/]*/.exec(url) ?? [];
  return {
    ...snapshot,
    bytes: new TextEncoder().encode(mask(new TextDecoder().decode(bytes))),
    url: origin + mask(url.slice(origin.length)),
    requests: requests && { ...requests, failed: requests.failed.map((each) => ({ ...each, url: mask(each.url) })) },
  };
}
