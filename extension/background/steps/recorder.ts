import browser from 'webextension-polyfill';
import {
  type RecordedStep,
  type UserAction,
  userActionSchema,
  withAction,
} from '../../../shared/render/steps/recording.ts';
import { nameOfStep } from '../../../shared/render/steps/syntax.ts';
import { validated } from '../../../shared/stored-format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { openApp } from '../../messages/open-app.ts';
import { findWatch } from '../../storage/watch/watches.ts';
import type { NewWatchOptions, PageToWatch } from '../watch/add.ts';
import { runInPage } from '../watch/page-script.ts';
import { mediaTypeInTab, refusePdf } from '../watch/tab-content.ts';

type Sender = browser.Runtime.MessageSender;

/** It may hold a password, so it lives in the session's storage, which is never written to disk. */
export interface Recording {
  /** The watch's id, or `new` for a page that is not watched yet. */
  readonly id: string;
  readonly page: PageToWatch;
  readonly choices?: NewWatchOptions;
  readonly recorded: readonly RecordedStep[];
}

const { session } = browser.storage;
const keyOf = (tabId?: number): string => `recording ${tabId}`;
const draftKeyOf = (id: string): string => `recorded ${id}`;
const stored = async (key: string): Promise<Recording | undefined> =>
  (await session.get(key))[key] as Recording | undefined;
/** The bar is within the page's reach, so it is not told what was typed. */
const namesOf = (recorded: readonly RecordedStep[]): string[] => recorded.map(({ step }) => nameOfStep(step));

export async function startRecording(
  tabId: number,
  request: Omit<Recording, 'recorded' | 'id'>,
  id?: string,
): Promise<void> {
  refusePdf(await mediaTypeInTab(tabId, request.page.url));
  const recording = { ...request, id: id ?? (await findWatch(request.page.url))?.id ?? 'new', recorded: [] };
  await session.set({ [keyOf(tabId)]: recording satisfies Recording });
  await showRecorder(tabId);
}

/** Also on each further page that the steps lead to. */
export async function showRecorder(tabId: number): Promise<void> {
  const recording = await stored(keyOf(tabId));
  if (recording) await runInPage(tabId, 'record-steps', namesOf(recording.recorded));
}

export const forgetRecording = (tabId?: number): Promise<void> => session.remove(keyOf(tabId));

/** A finished recording, which is given once. */
export async function takeRecording(id: string): Promise<Recording | undefined> {
  const recording = await stored(draftKeyOf(id));
  await session.remove(draftKeyOf(id));
  return recording;
}

/** One call at a time, since each keystroke makes one. */
function withRecording<Result>({ tab }: Sender, use: (recording: Recording) => Promise<Result>): Promise<Result> {
  return navigator.locks.request('record-steps', async () => {
    const recording = await stored(keyOf(tab?.id));
    if (!recording) throw new Trouble('refused', 'Start recording again from Sitewake.');
    return use(recording);
  });
}

function change(sender: Sender, edit: (recorded: readonly RecordedStep[]) => RecordedStep[]): Promise<string[]> {
  return withRecording(sender, async (recording) => {
    const recorded = edit(recording.recorded);
    await session.set({ [keyOf(sender.tab?.id)]: { ...recording, recorded } });
    return namesOf(recorded);
  });
}

/** Called by the recorder in the page. It changes only a draft, which the user then sees in the app. */
export const recorderMethods = {
  add(sent: UserAction, sender: Sender): Promise<string[]> {
    const action = validated(userActionSchema, sent, 'This step cannot be recorded');
    // The browser says where the password was typed, and not the page.
    return change(sender, (recorded) => withAction(recorded, action, new URL(sender.url ?? '').origin));
  },
  undo: (_: undefined, sender: Sender): Promise<string[]> => change(sender, (recorded) => recorded.slice(0, -1)),
  cancel: (_: undefined, sender: Sender): Promise<void> => withRecording(sender, () => forgetRecording(sender.tab?.id)),
  finish: (_: undefined, sender: Sender): Promise<void> =>
    withRecording(sender, async (recording) => {
      await Promise.all([session.set({ [draftKeyOf(recording.id)]: recording }), forgetRecording(sender.tab?.id)]);
      await openApp(`watches/${recording.id}/steps`);
    }),
};
