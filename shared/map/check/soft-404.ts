import { indexAliasOf } from '../../crawl/filters/canonical-url.ts';
import { isSameContent, textsOf } from '../../crawl/filters/same-content.ts';
import { originOf, pathOf, scopePrefix } from '../../crawl/scope.ts';
import { getOrCreate } from '../../get-or-create.ts';
import { isHtmlType, type Snapshot } from '../../html/snapshot.ts';
import { type PageLinks, readLinks, titleOf } from '../../links/find-links.ts';
import { PASSWORD_FIELD } from '../../obstacles/patterns.ts';
import { Trouble } from '../../trouble.ts';
import { hasScripts } from './anchors.ts';

/** Only a second sign, or a reason to ask: an article may well be about these words. */
const NOT_FOUND =
  /\b404\b|not (?:be )?found|(?:does ?n.t|does not|no longer) exists?|nicht gefunden|introuvable|non trouvée|no encontrada|non trovata|niet gevonden|não encontrada|не найдена|見つかりません|找不到|不存在/i;

/** Gives what the site answers, past redirects. Undefined when it may not or cannot be asked. */
export type Probe = (url: string) => Promise<(Snapshot & { readonly status: number }) | undefined>;

/** What a folder answers for addresses that cannot exist. */
interface MissingPage {
  /** Undefined where it changes with the address. */
  readonly title?: string;
  /** The texts of two such addresses. What differs between them, such as the address itself, does not count. */
  readonly samples: readonly [ReadonlySet<string>, ReadonlySet<string>];
  readonly saysNotFound: boolean;
  readonly hasScripts: boolean;
  readonly redirectsTo?: string;
}

/** Finds the pages that say "not found" under status 200, by asking for an address that cannot exist. */
export class Soft404s {
  readonly #byFolder = new Map<string, Promise<MissingPage | undefined>>();
  readonly #byNeighbour = new Map<string, Promise<MissingPage | undefined>>();
  #homeTexts?: Promise<ReadonlySet<string> | undefined>;

  /** `home` gives the start, a real page with which the site's answer to a missing one is compared. */
  constructor(
    private readonly probe: Probe,
    private readonly home: () => string,
  ) {}

  /** Throws `soft-404` or `catch-all`. One probe serves a whole host, but a page that looks missing gets its folder's. */
  async check(snapshot: Snapshot, read: PageLinks): Promise<void> {
    if (!isHtmlType(snapshot.contentType)) return;
    const { url } = snapshot;
    const page = read.syntax === 'html' ? read : readLinks(snapshot);
    const isOwn = this.#isOwn(url);
    const isSuspect = NOT_FOUND.test(captionOf(page));
    // Other sites get no request for nothing: there, only a page that says so itself can be found missing.
    if (!isOwn && !isSuspect) return;
    const missing = await this.#missingPage(isSuspect ? url.replace(/\/$/, '') : this.home());
    if (!missing || (missing.title !== undefined && missing.title !== titleOf(page))) return;
    const [first, second] = missing.samples;
    if (!isSameContent(first, new Set(textsOf(page.source)), second)) return;
    if (missing.saysNotFound) throw soft404();
    // A redirect leads to some real page, and scripts may draw a page of its own for each address.
    if (missing.redirectsTo || this.#isHomeAlias(url)) return;
    const hasOwnText = isOwn && (await this.#hasOwnText(missing));
    if (hasOwnText && (!missing.hasScripts || /<h[12][\s>]/i.test(page.source))) throw soft404();
    if (!missing.hasScripts) {
      throw new Trouble('catch-all', 'It shows the same as an address that cannot exist does. It may be gone.');
    }
  }

  /** Many sites send whatever is missing to their front page. Some old addresses are meant to lead there, though. */
  async checkRedirect(from: string, to: string): Promise<Trouble | undefined> {
    if (!this.#isOwn(from) || this.#isHomeAlias(from) || to.startsWith(from)) return undefined;
    const missing = await this.#missingPage(this.home());
    if (missing?.redirectsTo !== to || missing.saysNotFound) return undefined;
    return new Trouble('catch-all', `It redirects to ${to}, as an address that cannot exist does. It may be gone.`);
  }

  #isOwn(url: string): boolean {
    return originOf(url) === originOf(this.home());
  }

  #isHomeAlias(url: string): boolean {
    const folder = scopePrefix(this.home());
    const plain = url.replace(/\?.*/s, '');
    return [plain, indexAliasOf(plain), `${plain}/`].some((alias) => alias === folder || pathOf(alias) === '/');
  }

  /** Whether it has words that are the same for each missing address, and that the start page lacks. */
  async #hasOwnText({ samples: [first, second] }: MissingPage): Promise<boolean> {
    this.#homeTexts ??= this.probe(this.home()).then((home) => home && new Set(textsOf(readLinks(home).source)));
    const home = await this.#homeTexts;
    return home !== undefined && [...first].some((text) => second.has(text) && !home.has(text));
  }

  #missingPage(neighbour: string): Promise<MissingPage | undefined> {
    // Nearly every page asks with the start as its neighbour, which is then parsed only once.
    return getOrCreate(this.#byNeighbour, neighbour, () =>
      getOrCreate(this.#byFolder, scopePrefix(neighbour), (folder) => this.#learn(folder)),
    );
  }

  async #learn(folder: string): Promise<MissingPage | undefined> {
    const nowhere = (): string => `${folder}sitewake-no-such-page-${Math.random().toString(36).slice(2)}`;
    const asked = nowhere();
    const first = await this.probe(asked);
    const isMissing = first?.status === 404 || first?.status === 410;
    if (!first || !isHtmlType(first.contentType) || !(isMissing || first.status === 200)) return undefined;
    const page = readLinks(first);
    const saysNotFound = NOT_FOUND.test(captionOf(page));
    // A site that is closed to guests shows its login form at every address.
    if (!saysNotFound && (isMissing || PASSWORD_FIELD.test(page.source))) return undefined;
    const second = isMissing ? first : await this.probe(nowhere());
    if (!second) return undefined;
    const again = readLinks(second);
    const title = titleOf(page);
    return {
      title: title === titleOf(again) ? title : undefined,
      samples: [new Set(textsOf(page.source)), new Set(textsOf(again.source))],
      saysNotFound,
      hasScripts: hasScripts(page),
      redirectsTo: first.url.startsWith(asked) ? undefined : first.url,
    };
  }
}

const soft404 = (): Trouble =>
  new Trouble('soft-404', 'The server answered 200, but with the page that it shows for an address that cannot exist.');

/** The title and the first heading. */
function captionOf(page: PageLinks): string {
  const [, heading = ''] = /<h1[^>]{0,500}>(.{0,300}?)<\/h1/is.exec(page.source) ?? [];
  return `${titleOf(page)} ${heading.replace(/<[^>]*>/g, '')}`;
}
