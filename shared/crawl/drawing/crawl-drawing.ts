import type { PageLinks } from '../../links/find-links.ts';
import type { Reply } from '../../net/fetcher.ts';
import { pause } from '../../pause.ts';
import { codeOf, messageOf, Trouble } from '../../trouble.ts';
import type { CrawledDocument, Visit } from '../visit.ts';
import type { CrawlDrawingContext } from './context.ts';
import { type DrawingNeed, drawingNeedOf } from './drawing-need.ts';
import { PageRequests, type RefusedRequest } from './page-requests.ts';
import { isScriptLink, ScriptReader } from './script-traits.ts';
import type { SiteDrawing } from './site-drawing.ts';
import { documentWithoutScripts } from './static-page.ts';

export interface DrawingReport {
  readonly drawn: number;
  readonly refused: readonly RefusedRequest[];
  /** Pages that have their content, but whose scripts could not be run, and the first one's reason. */
  readonly undrawn?: { readonly pages: number; readonly code?: string; readonly message: string };
}

/** Fetched pages wait in memory for a tab. */
const MAX_WAITING = 200;
/** Trusted Types would stop the clearing of a tab, and a sandbox the scripts. Neither protects anything here. */
const POLICY_HEADER = /^(?:content-security-policy|content-disposition|refresh)/;

/** Decides which of a crawl's pages are drawn. The code that draws is loaded for the first one. */
export class CrawlDrawing {
  readonly requests: PageRequests;
  readonly #scripts: ScriptReader;
  readonly #linked = new Set<string>();
  readonly #forced = new Set<Visit>();
  #site?: SiteDrawing;
  #isAllowed?: Promise<boolean>;
  #undrawn?: DrawingReport['undrawn'];
  #waiting = 0;
  readonly #onRoom: (() => void)[] = [];

  constructor(private readonly crawl: CrawlDrawingContext) {
    this.requests = new PageRequests(crawl);
    this.#scripts = new ScriptReader(this.requests);
  }

  get report(): DrawingReport {
    return { drawn: this.#site?.drawn.size ?? 0, refused: [...this.requests.refused.values()], undrawn: this.#undrawn };
  }

  /** Fetches and draws a finished page again, though its source may be the same. */
  redraw(visit: Visit): void {
    if (this.#site?.drawn.has(visit)) return;
    this.#forced.add(visit);
    this.crawl.repeat(visit);
  }

  isForced(visit: Visit): boolean {
    return this.#forced.has(visit);
  }

  /** Present while so many pages wait to be drawn that no more should be fetched. */
  room(): Promise<void> | undefined {
    return this.#waiting < MAX_WAITING ? undefined : new Promise((resolve) => this.#onRoom.push(resolve));
  }

  /** The document to save and follow. Undefined when the store has it already. */
  async read(visit: Visit, document: CrawledDocument, reply: Reply): Promise<CrawledDocument | undefined> {
    const { page, snapshot } = document;
    for (const link of page.links) if (isScriptLink(link) || link.kind === 'style') this.#linked.add(link.url);
    if (page.syntax !== 'html') return document;
    // A piece of markup that a script fetched. Its links are relative to the page that shows it.
    if (visit.kind === 'file' && this.requests.replyFor(visit))
      return { ...document, drawing: { holds: 'stripped', source: snapshot, parts: [] } };
    if (page.scripts.length === 0) return document;
    if (!this.isForced(visit) && this.crawl.store?.hasDrawn?.(visit, snapshot, reply)) return undefined;
    if (this.crawl.goal === 'page') await this.#fetchStyles(visit, page);
    this.#waiting++;
    try {
      const need = await drawingNeedOf(visit, document, this.crawl, this.#scripts);
      return need ? await this.#draw(visit, document, reply, need) : document;
    } finally {
      this.#waiting--;
      for (const resolve of this.#onRoom.splice(0)) resolve();
    }
  }

  /** A page keeps its style sheets whether it is drawn or not, so their chain of imports need not wait for its scripts. */
  async #fetchStyles(visit: Visit, page: PageLinks): Promise<void> {
    const styles = page.links.filter(({ kind }) => kind === 'style');
    this.crawl.frontier.follow(visit, styles, page);
    // This lets them take the first connections.
    await pause(0);
  }

  /** Call it when the crawl is idle. It may give the crawl more to do. */
  async finish(): Promise<void> {
    for (const visit of (await this.#site?.finish()) ?? []) this.redraw(visit);
  }

  async #draw(visit: Visit, document: CrawledDocument, reply: Reply, need: DrawingNeed): Promise<CrawledDocument> {
    const { snapshot } = document;
    const [{ SiteDrawing }, { findObstacle }] = await Promise.all([
      import('./site-drawing.ts'),
      import('../../obstacles/find-obstacle.ts'),
    ]);
    // A check for robots is not run. The caller judges it as it was fetched.
    if (
      need.sign === 'shell' &&
      findObstacle(snapshot, { requestedUrl: visit.url, header: reply.header })?.code === 'challenge'
    )
      return document;
    try {
      await this.#requirePermission(need);
      this.#site ??= new SiteDrawing(this.crawl, this.requests, this.#linked);
      const headers = (reply.allHeaders?.() ?? [['content-type', snapshot.contentType]]).filter(
        ([name]) => !POLICY_HEADER.test(name),
      );
      return await this.#site.read({ visit, snapshot, headers }, document, need, this.isForced(visit));
    } catch (error) {
      const lacksContent =
        need.sign === 'shell' || this.isForced(visit) || /^(?:draw-failed|http-status)$/.test(codeOf(error) ?? '');
      if (lacksContent || this.crawl.mode === 'always' || this.crawl.signal.aborted) throw error;
      this.#undrawn = {
        code: codeOf(error),
        message: messageOf(error),
        ...this.#undrawn,
        pages: (this.#undrawn?.pages ?? 0) + 1,
      };
      const breaksOnDisk = need.traits.has('routes') && need.traits.has('hydrates') && this.crawl.goal !== 'links';
      if (!breaksOnDisk)
        return { ...document, drawing: { holds: 'served', source: snapshot, parts: [], isUndrawn: true } };
      const stripped = documentWithoutScripts(document, [], this.crawl.goal);
      return { ...stripped, drawing: stripped.drawing && { ...stripped.drawing, isUndrawn: true } };
    }
  }

  /** With a login, scripts run only if the user says so. They are asked where the copy would suffer otherwise. */
  async #requirePermission({ sign, traits }: DrawingNeed): Promise<void> {
    const { frontier, mode, browser, confirm } = this.crawl;
    if (!frontier.asUser || mode === 'always' || !(await browser.isInstalled())) return;
    if (sign === 'shell' || sign === 'placeholder' || (traits.has('routes') && traits.has('hydrates'))) {
      this.#isAllowed ??= confirm(
        'This site draws its pages with scripts. Run them with your login? They may send no forms.',
      );
    }
    if (!(await this.#isAllowed))
      throw new Trouble(
        'needs-drawing',
        'Its scripts draw it, and with a login they run only if you ask for that (--render always).',
      );
  }
}
