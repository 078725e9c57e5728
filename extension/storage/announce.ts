import { send } from '../messages/call.ts';

/** Reaches the listeners of every topic. */
export const EVERYTHING = '*';

export interface Announcement {
  readonly topic: string;
  /** The items that changed. Without it, any may have. */
  readonly ids?: readonly string[];
}

const here = new EventTarget();
const otherPages = new BroadcastChannel('sitewake');
let isBackground = false;

function hear(detail: Announcement): void {
  here.dispatchEvent(new CustomEvent('announce', { detail }));
}

otherPages.onmessage = ({ data }) => hear(data);

/** Tells the background and every open page that what is stored under `topic` has changed. */
export function announce(topic: string, ids?: readonly string[]): void {
  const announcement = { topic, ids };
  queueMicrotask(() => hear(announcement));
  otherPages.postMessage(announcement);
  if (!isBackground) send({ service: 'announce', method: 'hear', params: { topic } }).catch(console.warn);
}

/** A channel does not wake a sleeping background, so that listens to messages instead. It must serve what this gives. */
export function listenAsBackground(): { hear(announcement: Announcement): void } {
  isBackground = true;
  otherPages.onmessage = null;
  return { hear };
}

/** `subject` is a topic, or `topic/id` for one of its items. */
export function onAnnounce(subject: string, listener: (heard: Announcement) => void, signal?: AbortSignal): void {
  const [topic, id] = subject.split('/');
  function filter(event: Event): void {
    const heard = (event as CustomEvent<Announcement>).detail;
    const isAbout = heard.topic === topic && (!id || (heard.ids?.includes(id) ?? true));
    if (isAbout || heard.topic === EVERYTHING || topic === EVERYTHING) listener(heard);
  }
  here.addEventListener('announce', filter, { signal });
}
