import browser from 'webextension-polyfill';

/** `route` is a screen's folder name and what follows it, such as `changes/42`. */
export function appUrl(route: string): string {
  return browser.runtime.getURL(`extension/app/index.html#/${route}`);
}

export async function openApp(route: string): Promise<void> {
  await browser.tabs.create({ url: appUrl(route) });
}
