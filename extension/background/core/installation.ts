import browser from 'webextension-polyfill';

interface StoredIds {
  readonly installation?: string;
  /** Where the first release kept it. */
  readonly 'safety-copy'?: { readonly installation?: string };
}

/** Tells this profile's extension from others that use the same host. A backup does not hold it. */
export function installationId(): Promise<string> {
  return navigator.locks.request('installation', async () => {
    const stored = (await browser.storage.local.get(['installation', 'safety-copy'])) as StoredIds;
    const installation = stored.installation ?? stored['safety-copy']?.installation ?? crypto.randomUUID().slice(0, 8);
    if (!stored.installation) await browser.storage.local.set({ installation });
    return installation;
  }) as Promise<string>;
}
