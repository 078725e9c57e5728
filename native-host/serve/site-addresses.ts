import { canonicalUrl } from '../../shared/crawl/filters/canonical-url.ts';
import { pathOf } from '../../shared/crawl/scope.ts';
import { groupBy } from '../../shared/group-by.ts';
import { OTHER_SITES } from '../mirror/copy/local-name.ts';
import { CopyRecords, type UrlRecord } from '../mirror/copy/records.ts';

const OTHER_SITE = new RegExp(`^/${OTHER_SITES}/([^/]+)(/.*)$`, 's');

/** Relates the paths of a served copy to the addresses of its site. Other hosts lie under `/_sites/HOST`. */
export class SiteAddresses {
  readonly home: string;
  /** Every host that the copy has a file of. */
  readonly hosts: readonly string[];
  /** A page whose source the site gives for many paths, as it does with the shell of an app. */
  readonly shell?: UrlRecord;
  readonly #appPages = new Map<string | undefined, UrlRecord>();

  static async load(folder: string): Promise<SiteAddresses> {
    return new SiteAddresses(await new CopyRecords(folder).load());
  }

  private constructor(readonly records: CopyRecords) {
    this.home = records.head?.home ?? '';
    const saved = [...records.entries.values()].filter(({ url, file }) => file && url.startsWith('http'));
    for (const entry of saved) if (this.isAppPage(entry)) this.#appPages.set(entry.path, entry);
    this.hosts = this.#appPages.size > 0 ? [...new Set(saved.map(({ url }) => new URL(url).host))] : [];
    const paths = [...this.#appPages.values()].filter(({ url }) => !/[?#]/.test(url));
    this.shell = [...groupBy(paths, ({ file }) => file?.drawing?.source)].find((alike) => alike.length > 1)?.[0];
  }

  /** A page of the home site that is saved without its scripts, and is served with them. */
  isAppPage({ url, file }: UrlRecord): boolean {
    return (file?.drawing?.holds ?? 'served') !== 'served' && new URL(url).host === this.home;
  }

  appPageIn(file: string): UrlRecord | undefined {
    return this.#appPages.get(file);
  }

  /** What holds the reply that the site gave at a path such as `/list?page=2`. */
  find(pathAndQuery: string): UrlRecord | undefined {
    const [, host = this.home, rest = pathAndQuery] = OTHER_SITE.exec(pathAndQuery) ?? [];
    // A script often adds a query only to get past caches.
    for (const path of [rest, rest.replace(/\?.*/s, '')]) {
      for (const scheme of ['https', 'http']) {
        const found = this.records.resolve(canonicalUrl(`${scheme}://${host}${path}`));
        if (found) return found;
      }
    }
    return undefined;
  }

  /** The path at which the served copy answers for an address. */
  pathFor(url: string): string {
    const { host } = new URL(url);
    return (host === this.home ? '' : `/${OTHER_SITES}/${host}`) + pathOf(url);
  }
}
