import browser from 'webextension-polyfill';

/** Runs a self-contained function in a tab. Undefined where the browser does not let extensions in. */
export async function evaluateInTab<Result>(
  tabId: number | undefined,
  func: (argument: string) => Result,
  argument = '',
): Promise<Result | undefined> {
  if (tabId === undefined) return undefined;
  const frames = await browser.scripting
    .executeScript({ target: { tabId }, func: func as () => Result, args: [argument] })
    .catch(() => []);
  return (frames[0]?.result ?? undefined) as Result | undefined;
}

export function linksInTab(tabId: number | undefined): Promise<string[] | undefined> {
  return evaluateInTab(tabId, () => [...new Set([...document.links].map((link) => link.href))].slice(0, 5000));
}
