import { send } from '../messages/call.ts';

/** Reaches the listeners of every topic. */
export const EVERYTHING = '*';

export interface Announcement {
  readonly topic: string;
  /** The items that changed. Without it, any may have. */
  readonly ids?: readonly string[];
}

const thisPage = new EventTarget();
const otherPages = new BroadcastChannel('sitewake');
let isBackground = false;

function deliver(detail: Announcement): void {
  thisPage.dispatchEvent(new CustomEvent('announce', { detail }));
}

otherPages.onmessage = ({ data }) => deliver(data);

/** Tells the background and every open page that what is stored under `topic` has changed. */
export function announce(topic: string, ids?: readonly string[]): void {
  const announcement = { topic, ids };
  queueMicrotask(() => deliver(announcement));
  otherPages.postMessage(announcement);
  if (!isBackground) send({ service: 'announce', method: 'deliver', params: { topic } }).catch(console.warn);
}

/** A BroadcastChannel does not wake a sleeping background, so the background serves the returned method instead. */
export function listenAsBackground(): { deliver(announcement: Announcement): void } {
  isBackground = true;
  otherPages.onmessage = null;
  return { deliver };
}

/** `subject` is a topic, or `topic/id` for one of its items. */
export function onAnnounce(
  subject: string,
  listener: (announcement: Announcement) => void,
  signal?: AbortSignal,
): void {
  const [topic, id] = subject.split('/');
  function filter(event: Event): void {
    const announcement = (event as CustomEvent<Announcement>).detail;
    const isAbout = announcement.topic === topic && (!id || (announcement.ids?.includes(id) ?? true));
    if (isAbout || announcement.topic === EVERYTHING || topic === EVERYTHING) listener(announcement);
  }
  thisPage.addEventListener('announce', filter, { signal });
}
