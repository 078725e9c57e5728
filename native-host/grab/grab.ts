import { statSync, writeFileSync } from 'node:fs';
import { mkdir, readFile, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { drawingFor, type RenderMode } from '../../shared/crawl/drawing/options.ts';
import { drawingNotes, refusedRequests } from '../../shared/job/drawing-notes.ts';
import type { JobContext, JobSummary } from '../../shared/job/progress.ts';
import type { Fetcher } from '../../shared/net/fetcher.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { openBrowser } from '../browser/browser.ts';
import { digest } from '../files/digest.ts';
import { DATA_FOLDER } from '../files/folders.ts';
import { withLock } from '../files/lock.ts';
import { makePrivate } from '../files/private.ts';
import { explain } from '../files/system-error.ts';
import { preferredName } from '../mirror/copy/local-name.ts';
import { type FetchedParts, fetchParts, type PageResource, partsFrom } from './fetch-parts.ts';
import { localPage } from './local-page.ts';
import { type OwnFiles, openOwnFiles } from './own-files.ts';
import { stemOf } from './stem.ts';

interface GrabRequest {
  readonly url: URL;
  /** May start with a folder. */
  readonly stem?: string;
  readonly form: 'files' | 'single' | 'raw';
  /** It is fetched with a login, so other users may not read the files. */
  readonly keepPrivate?: boolean;
  readonly render?: RenderMode;
}

interface GrabSummary extends JobSummary {
  /** The file that opens the page. Absent when nothing was saved. */
  readonly page?: string;
  readonly trashed: number;
  /** How many pages and frames were drawn in a browser. */
  readonly drawn: number;
  readonly notes: readonly string[];
}

const GRABS = join(DATA_FOLDER, 'grabs');
const EMPTY_SUMMARY = { downloaded: 0, uploaded: 0, unchanged: 0, deleted: 0, bytes: 0, trashed: 0 };

/** Saves one page. No file gets its name until all of them are ready. */
export async function grab(
  { url, stem: given = '', form, keepPrivate, render = 'auto' }: GrabRequest,
  fetcher: Fetcher,
  context: JobContext,
): Promise<GrabSummary> {
  const [, givenFolder = '', name = ''] = /^(.*[/\\])?(.*)$/s.exec(given) ?? [];
  const stem = name || stemOf(url);
  await mkdir(givenFolder || '.', { recursive: true });
  const folder = await realpath(givenFolder || '.');
  const key = digest(join(folder, stem));

  const staging = join(folder, `.sitewake-grab-${key.slice(0, 8)}`);

  async function save(): Promise<GrabSummary> {
    const options = { fetcher, asUser: keepPrivate, staging, needs: form !== 'raw', inMemory: form === 'single' };
    const browser = openBrowser();
    const mode = form === 'raw' && render === 'auto' ? 'never' : render;
    const drawing = drawingFor(mode, { goal: 'page', browser, confirm: context.confirm, fragment: url.hash });
    const fetched = await fetchParts(url.href, { ...options, drawing }, context).finally(browser.close);
    const { main, failed, report } = fetched;
    const notes = drawingNotes(
      report,
      failed.map(({ code }) => code),
    );
    const summary = { ...EMPTY_SUMMARY, skipped: refusedRequests(report), drawn: report?.drawn ?? 0, notes };
    const stopped = context.signal.aborted;
    if (!main || stopped) return { ...summary, failed, stopped };

    const suffix = (form === 'raw' && /\.[a-z\d]{1,12}$/i.exec(new URL(main.url).pathname)?.[0]) || suffixOf(main);
    // `-o page.html` means that name.
    const base = suffix && stem.endsWith(suffix) ? stem.slice(0, -suffix.length) : stem;
    const pageName = base + suffix;
    const own = await openOwnFiles(folder, join(GRABS, `${digest(join(folder, pageName))}.json`));
    if (own.stateOf(pageName) === 'foreign') {
      const why = 'grab did not write it, or it has been changed since';
      throw new Trouble(
        'in-the-way',
        `${givenFolder}${pageName} stays as it is: ${why}. Move it, or give another stem with -o.`,
      );
    }
    const obstacle = own.stateOf(pageName) === 'own' && (await obstacleMessage(main, join(folder, pageName), url));
    if (obstacle)
      return { ...summary, failed: [{ item: main.url, reason: `${obstacle} The saved page stays.` }], stopped };

    const names = new Map([...(form === 'files' ? numberParts(main, fetched, base, own) : []), [main, pageName]]);
    const files = new Map<string, string>();
    let bytes = 0;
    for (const [part, file] of names) {
      const content = await contentOf(part, form, fetched, names);
      const path = typeof content === 'string' ? content : join(staging, `ready-${files.size}`);
      if (path !== content) writeFileSync(path, content);
      if (keepPrivate) makePrivate(path);
      bytes += statSync(path).size;
      files.set(file, path);
    }
    const trashed = await own.replaceWith(files);
    return { ...summary, downloaded: files.size, bytes, failed, stopped, trashed, page: givenFolder + pageName };
  }

  return withLock(join(GRABS, 'locks', key), `The stem ${givenFolder}${stem}`, async () => {
    // A killed run may have left its staging folder behind.
    await rm(staging, { recursive: true, force: true });
    try {
      await mkdir(staging, { mode: 0o700 });
      return await save();
    } catch (cause) {
      if (cause instanceof Trouble) throw cause;
      throw new Trouble(codeOf(cause) ?? 'unwritable', `Cannot save in ${explain(cause, folder)}`, { cause });
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  });
}

function suffixOf(part: PageResource): string {
  return preferredName(part, '', false).suffix;
}

/** `stem_1.png` and so on. A number is passed over when someone else's file has that name. */
function* numberParts(
  main: PageResource,
  fetched: FetchedParts,
  stem: string,
  own: OwnFiles,
): Iterable<[PageResource, string]> {
  let number = 0;
  for (const part of partsFrom(main, fetched)) {
    if (part === main) continue;
    let name: string;
    do name = `${stem}_${++number}${suffixOf(part)}`;
    while (own.stateOf(name) === 'foreign');
    yield [part, name];
  }
}

async function contentOf(
  part: PageResource,
  form: GrabRequest['form'],
  fetched: FetchedParts,
  names: Map<PageResource, string>,
): Promise<PageResource['content']> {
  if (!part.page || form === 'raw') return part.content;
  if (form === 'single') return (await import('./single-file.ts')).singleFile(part, fetched);
  return localPage(part, part.page, fetched, (target) => {
    const name = names.get(target);
    return name && encodeURIComponent(name);
  });
}

/** Says why the reply must not replace the saved page, as when it is a sign-in form and the saved page is not. */
async function obstacleMessage(
  { content, contentType, url, page }: PageResource,
  saved: string,
  asked: URL,
): Promise<string | undefined> {
  if (typeof content === 'string' || (content.length > 0 && page?.syntax !== 'html')) return undefined;
  const { findObstacle } = await import('../../shared/obstacles/find-obstacle.ts');
  const previous = { bytes: await readFile(saved), contentType, url: asked.href };
  return findObstacle({ bytes: content, contentType, url }, { requestedUrl: asked.href, previous })?.message;
}
