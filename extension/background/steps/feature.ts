import browser from 'webextension-polyfill';
import { readBody } from '../../../shared/net/fetcher.ts';
import { pageLinesOf } from '../../../shared/render/main-content.ts';
import { type Step, type StepSecrets, withSecrets } from '../../../shared/render/steps/step.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { requestSettings } from '../../../shared/watch/request.ts';
import { changeWatches, findWatch, getSecrets, getWatch } from '../../storage/watch/watches.ts';
import { withKeepAlive } from '../core/alarm.ts';
import { serve } from '../core/serve.ts';
import { tabRenderer } from '../core/tab-driver.ts';
import { addPages, type NewWatchOptions, type PageToWatch } from '../watch/add.ts';
import { untilSettled } from '../watch/page-script.ts';
import {
  forgetRecording,
  type Recording,
  recorderMethods,
  showRecorder,
  startRecording,
  takeRecording,
} from './recorder.ts';

interface StepsOfPage extends Omit<Recording, 'recorded'> {
  readonly steps?: Step[];
  readonly stepSecrets?: StepSecrets;
}

export interface StepTrial {
  /** The places of the optional steps that found nothing. */
  readonly skipped: readonly number[];
  /** The main content after the steps. */
  readonly lines: readonly string[];
}

const SHOWN_LINES = 200;

async function tryOut({ id, page: { url }, steps, stepSecrets }: StepsOfPage): Promise<StepTrial> {
  const { login, headers } = await getSecrets(id);
  const reply = await tabRenderer({ url, login, headers }, withSecrets(steps, stepSecrets));
  if (reply.status >= 400) throw new Trouble('http-error', `The site answered HTTP ${reply.status}.`);
  const snapshot = { bytes: await readBody(reply), contentType: reply.header('content-type') ?? '', url: reply.url };
  return { skipped: reply.skippedSteps ?? [], lines: (await pageLinesOf(snapshot)).main.slice(0, SHOWN_LINES) };
}

/** Gives the watch's id. The change makes it due at once. */
async function save({ id, page, choices, steps, stepSecrets }: StepsOfPage): Promise<string> {
  if (id === 'new') await addPages([page], choices ?? {}, Date.now() + MINUTE);
  const row = await (id === 'new' ? findWatch(page.url) : getWatch(id));
  if (!row) throw new Trouble('gone', 'That watch has been removed.');
  requestSettings({ method: row.watch.method, rendered: Boolean(steps) });
  const secrets = { ...(await getSecrets(row.id)), stepSecrets };
  const wasRefused = row.state.failure?.code === 'sign-in-failed';
  await changeWatches([row.id], ({ rendered, paused }) => ({
    steps,
    secrets,
    rendered: steps ? rendered || undefined : rendered,
    paused: wasRefused ? undefined : paused,
  }));
  return row.id;
}

export const stepMethods = {
  recordInTab: ({
    page,
    choices,
  }: {
    page: PageToWatch & { tabId: number };
    choices?: NewWatchOptions;
  }): Promise<void> => startRecording(page.tabId, { page, choices }),
  async openAndRecord({ id, page, choices }: Omit<Recording, 'recorded'>): Promise<void> {
    const tabId = (await browser.tabs.create({ url: page.url })).id as number;
    await withKeepAlive(() => untilSettled(tabId));
    await startRecording(tabId, { page, choices }, id);
  },
  takeRecording,
  tryOut: (request: StepsOfPage): Promise<StepTrial> => withKeepAlive(() => tryOut(request)),
  save,
};

serve('steps', stepMethods);
serve('step-recorder', recorderMethods, { toContentScripts: true });

browser.tabs.onUpdated.addListener((tabId, { status }, { url }) => {
  // The browser hides the address of a site that the extension has no access to.
  if (status === 'complete' && url) showRecorder(tabId).catch(console.warn);
});
browser.tabs.onRemoved.addListener((tabId) => void forgetRecording(tabId));
