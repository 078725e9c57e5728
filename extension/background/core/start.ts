import browser from 'webextension-polyfill';

/**
 * Whether this is the background's first start since the browser started, or since the extension was installed, updated
 * or enabled. Firefox has no event for being enabled, but all four empty the session storage.
 */
const isFirstStart = browser.storage.session.get('started').then(({ started }) => !started);
const tasks: (() => unknown)[] = [];

/** Sets up what the browser forgets when the extension stops, such as alarms and menus. Call it on loading. */
export function onFirstStart(task: () => unknown): void {
  tasks.push(task);
}

void isFirstStart.then(async (isFirst) => {
  if (!isFirst) return;
  await Promise.all(tasks.map(async (task) => task()).map((done) => done.catch(console.error)));
  await browser.storage.session.set({ started: true });
});
// Without a listener, the browser would not start the background when it starts itself.
browser.runtime.onStartup.addListener(() => undefined);
