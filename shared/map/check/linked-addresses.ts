import { indexAliasOf } from '../../crawl/filters/canonical-url.ts';

/** Which addresses the pages read so far link to, and whether a click goes there without a script. */
export class LinkedAddresses {
  readonly #isPlain = new Map<string, boolean>();

  add(links: readonly string[], scripted?: readonly string[]): void {
    const byScript = new Set(scripted);
    for (const url of links) if (!this.#isPlain.get(url)) this.#isPlain.set(url, !byScript.has(url));
  }

  isOnlyScripted(url: string): boolean {
    return this.#isPlain.get(url) === false;
  }

  /** Under any of the spellings that static hosts give one page, such as `/a`, `/a/`, `/a/index.html` and `/a.html`. */
  has(url: string): boolean {
    const bare = url.replace(/(?:\/index)?\.html?$|\/$/, '');
    const aliases = [url, bare, `${bare}/`, `${bare}.html`, indexAliasOf(`${bare}/`)];
    return aliases.some((alias) => this.#isPlain.has(alias));
  }
}
