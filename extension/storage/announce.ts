/** Reaches the listeners of every topic. */
export const EVERYTHING = '*';

// A channel does not hear itself, so two are needed to reach this context too.
const speaker = new BroadcastChannel('sitewake');
const ear = new BroadcastChannel('sitewake');

/** Tells the background and every open page that what is stored under `topic` has changed. */
export function announce(topic: string): void {
  speaker.postMessage(topic);
}

export function onAnnounce(topic: string, listener: () => void, signal?: AbortSignal): void {
  ear.addEventListener(
    'message',
    ({ data }) => {
      if (data === topic || data === EVERYTHING || topic === EVERYTHING) listener();
    },
    { signal },
  );
}
