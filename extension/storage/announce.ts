import { send } from '../messages/call.ts';

/** Reaches the listeners of every topic. */
export const EVERYTHING = '*';

const here = new EventTarget();
const otherPages = new BroadcastChannel('sitewake');
let isBackground = false;

function hear(topic: string): void {
  here.dispatchEvent(new CustomEvent('announce', { detail: topic }));
}

otherPages.onmessage = ({ data }) => hear(data);

/** Tells the background and every open page that what is stored under `topic` has changed. */
export function announce(topic: string): void {
  queueMicrotask(() => hear(topic));
  otherPages.postMessage(topic);
  if (!isBackground) send({ service: 'announce', method: 'hear', params: topic }).catch(console.warn);
}

/** A channel does not wake a sleeping background, so that listens to messages instead. It must serve what this gives. */
export function listenAsBackground(): { hear(topic: string): void } {
  isBackground = true;
  otherPages.onmessage = null;
  return { hear };
}

export function onAnnounce(topic: string, listener: (topic: string) => void, signal?: AbortSignal): void {
  here.addEventListener(
    'announce',
    (event) => {
      const heard = (event as CustomEvent<string>).detail;
      if (heard === topic || heard === EVERYTHING || topic === EVERYTHING) listener(heard);
    },
    { signal },
  );
}
