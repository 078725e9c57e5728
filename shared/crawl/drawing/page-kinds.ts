import type { CrawledDocument, Visit } from '../visit.ts';
import type { DrawingNeed } from './drawing-need.ts';
import { awaitsScripts } from './static-page.ts';

/** How many drawings in a row must bring nothing new, and how many more for each one that did. */
const PROOF = { drawings: 3, perNew: 2, mostDrawings: 100 } as const;
/** After that, one page in so many is still drawn. */
const SPOT_CHECK = 25;

export interface DrawingOutcome {
  /** The drawn page has text, links, pictures or styles that the fetched page lacks. */
  readonly addsToPage: boolean;
  /** The addresses of the scripts, styles and data that it asked for. */
  readonly requested: ReadonlySet<string>;
  readonly routes: boolean;
}

/** Pages that have the same scripts, and so behave alike. Once drawing them brings nothing new, the rest are not drawn. */
export class PageKind {
  /** Its pages have a router, which would break them on disk. */
  routes = false;
  readonly #outcomes: DrawingOutcome[] = [];
  /** What every drawing asked for. */
  #common?: readonly string[];
  #undrawn: Visit[] = [];
  #verdict?: 'alike' | 'varied';
  /** How many drawings it took to find the pages alike. */
  #provenAt = 0;
  #sinceCheck = 0;

  /** `isPredictable` tells whether the crawl would get an address without drawing. */
  constructor(private readonly isPredictable: (url: string) => boolean) {}

  get common(): readonly string[] {
    return this.#common ?? [];
  }

  /** The first pages are drawn more thoroughly, and so are the spot checks. */
  get isOnTrial(): boolean {
    return this.#outcomes.length < PROOF.drawings || this.#verdict === 'alike';
  }

  /** Whether this page can do without drawing. It is remembered, in case that proves wrong. */
  skips(visit: Visit): boolean {
    if (!this.#verdict && this.#isProven()) this.#verdict = 'alike';
    if (this.#verdict !== 'alike' || ++this.#sinceCheck % SPOT_CHECK === 0) return false;
    this.#undrawn.push(visit);
    return true;
  }

  record(outcome: DrawingOutcome): void {
    this.routes ||= outcome.routes;
    this.#common = (this.#common ?? [...outcome.requested]).filter((url) => outcome.requested.has(url));
    if (this.#verdict === 'varied') return;
    this.#outcomes.push(outcome);
    if (outcome.addsToPage && this.#verdict) this.#verdict = 'varied';
    else if (!this.#verdict && this.#outcomes.length > PROOF.mostDrawings) this.#verdict = 'varied';
  }

  /** The pages that must be drawn after all. Call it when the crawl is idle, and all that can be predicted is known. */
  takeMisjudged(): Visit[] {
    if (
      this.#verdict === 'alike' &&
      this.#outcomes.slice(this.#provenAt).some((outcome) => this.#broughtNew(outcome))
    ) {
      this.#verdict = 'varied';
    }
    return this.#verdict === 'varied' ? this.#undrawn.splice(0) : [];
  }

  #isProven(): boolean {
    const last = this.#outcomes.slice(-PROOF.drawings);
    if (last.length < PROOF.drawings || last.some((outcome) => this.#broughtNew(outcome))) return false;
    const wasNew = this.#outcomes.map((outcome) => this.#broughtNew(outcome));
    this.#provenAt = wasNew.length;
    const sinceNew = wasNew.length - 1 - wasNew.lastIndexOf(true);
    return sinceNew >= PROOF.drawings + PROOF.perNew * wasNew.filter(Boolean).length;
  }

  #broughtNew({ addsToPage, requested }: DrawingOutcome): boolean {
    return addsToPage || [...requested].some((url) => !this.common.includes(url) && !this.isPredictable(url));
  }
}

/** Pages are of one kind if they have the same scripts, signs and custom elements, and lie equally deep. */
export function kindKeyOf(visit: Visit, { page }: CrawledDocument, { telling, sign }: DrawingNeed): string {
  const elements = new Set(page.source.match(/<[a-z][a-z\d]*-[\w-]+/g));
  const depth = new URL(visit.url).pathname.replace(/\/(?:index\.html?)?$/, '').split('/').length;
  return JSON.stringify([
    depth,
    sign === 'shell' || sign === 'placeholder',
    awaitsScripts(page.source),
    telling,
    [...elements].sort(),
  ]);
}
