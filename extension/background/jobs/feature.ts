import browser from 'webextension-polyfill';
import type { BrowserMirror } from '../../../shared/job/browser-job.ts';
import type { MirrorExtras } from '../../../shared/job/mirror-job.ts';
import { folderFor, folderName, isSameCopy, jobFor, type MirrorChoice } from '../../../shared/job/mirror-mode.ts';
import type { JobView } from '../../../shared/job/saved-job.ts';
import { isWebUrl, withoutFragment } from '../../../shared/net/address.ts';
import { DAY } from '../../../shared/text/duration.ts';
import { count, shorten } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { evaluateInTab } from '../../messages/evaluate-in-tab.ts';
import { announce } from '../../storage/announce.ts';
import { addScheduledTask } from '../core/alarm.ts';
import { serve } from '../core/serve.ts';
import { onFirstStart } from '../core/start.ts';
import { callHost, onHostEvent } from '../host/port.ts';
import { refuseSeparateLogin, replaceCookie } from './cookies.ts';
import { jobSchedule, jobsChanged, listJobs, scheduledJobs } from './due.ts';
import { openCopy } from './open-copy.ts';
import { extrasFor, notifyAbout, runAndNotify } from './runs.ts';

/** Returns once the run is on its way. The run belongs to the background, so closing a tab does not stop it. */
async function start(view: JobView, given?: Pick<MirrorExtras, 'rendered' | 'accept' | 'alsoPage'>): Promise<JobView> {
  const extras = { ...(await extrasFor(view)), ...given };
  void runAndNotify(view, async () => extras).then(jobsChanged);
  return view;
}

/** The same choice again, also from another of its pages, updates the existing copy. */
async function mirror(job: BrowserMirror, title: string, rendered?: string): Promise<JobView> {
  const asSeen = rendered !== undefined;
  const candidates = asSeen ? [] : (await listJobs()).jobs;
  const known = candidates.find((view) => !view.asSeen && isSameCopy(view.job, job));
  return start(known ?? (await callHost('jobs.save', { job, name: shorten(title, 120), ownFolder: true, asSeen })), {
    rendered,
    alsoPage: known && job.urls.length === 1 ? job.urls[0] : undefined,
  });
}

async function pageAsSeen(tabId: number): Promise<string> {
  await browser.scripting.executeScript({ target: { tabId }, files: ['/content/as-seen.js'] });
  const html = await evaluateInTab(tabId, (): unknown => Reflect.get(globalThis, 'sitewakeAsSeen')());
  if (typeof html === 'string') return html;
  throw new Trouble(
    'unreadable-tab',
    'This tab holds no page that Sitewake can read. Choose another way to mirror it.',
  );
}

export const jobMethods = {
  list: listJobs,
  scheduled: scheduledJobs,
  changed: jobsChanged,
  run: async (id: string): Promise<JobView> => start((await callHost('jobs.details', { id })).view),
  /** Runs a mirror, and saves the pages that look like failures too. */
  accept: async (id: string): Promise<JobView> =>
    start((await callHost('jobs.details', { id })).view, { accept: true }),
  open: openCopy,

  async mirrorTab({ tabId, title, ...choice }: MirrorChoice & { tabId: number; title: string }): Promise<JobView> {
    if (choice.useLogin) await refuseSeparateLogin(tabId);
    const name = choice.mode === 'site' ? new URL(choice.url).hostname : title;
    return mirror(jobFor(choice), name, choice.mode === 'seen' ? await pageAsSeen(tabId) : undefined);
  },

  /** Mirrors the whole site now and then daily, and tells what each update finds. */
  async watchSite({ url }: { url: string }): Promise<void> {
    const view = await mirror(jobFor({ url, mode: 'site', useLogin: false }), new URL(url).hostname);
    const { id, name, job, everyMs } = view;
    await callHost('copy.watch', { id, isOn: true });
    await callHost('jobs.save', { id, name, job, everyMs: everyMs || DAY });
    await jobsChanged();
  },

  /** The pages themselves with what they need, in one folder whose index lists them. */
  async mirrorPages(params: { urls: readonly string[]; name?: string }): Promise<JobView> {
    const urls = [...new Set(params.urls.filter(isWebUrl).map(withoutFragment))];
    if (!urls[0]) throw new Trouble('bad-url', 'There is no web page among these to mirror.');
    const { hostname } = new URL(urls[0]);
    const name = params.name ?? (urls[1] ? `${hostname} and ${count(urls.length - 1, 'more page')}` : hostname);
    const folder = urls[1] ? folderName(params.name ?? `${hostname}-pages`) : folderFor(urls[0], 'seen');
    return mirror({ kind: 'mirror', urls, folder, level: 1, askWhenLarge: true }, name);
  },
};

serve('jobs', jobMethods);
addScheduledTask(jobSchedule);
onHostEvent('jobs.progress', () => announce('jobs'));
onHostEvent('jobs.cookie', replaceCookie);
onHostEvent('jobs.question', ({ question, ...job }) =>
  notifyAbout(job, 'needs an answer', question.split('\n').at(-1) ?? ''),
);
// A job that the last session cut short is due at once, and another browser may have added some.
onFirstStart(jobsChanged);
