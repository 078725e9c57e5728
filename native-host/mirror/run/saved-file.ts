import { existsSync } from 'node:fs';
import type { RenderMode } from '../../../shared/crawl/drawing/options.ts';
import type { Visit } from '../../../shared/crawl/visit.ts';
import { isHtmlType } from '../../../shared/html/snapshot.ts';
import type { Reply } from '../../../shared/net/fetcher.ts';
import type { SavedFile } from '../copy/records.ts';
import { sourceFileOf } from '../copy/sources.ts';

export type CheckedFields = Pick<SavedFile, 'hash' | 'login' | 'links' | 'drawing' | 'scriptsChecked'>;

/** It lists every field, because V8 gives each object made by spreading a layout of its own, which triples its size. */
export function savedFileOf(
  { kind, needed, named, trapScore }: Visit,
  { header }: Reply,
  { hash, login, links, drawing, scriptsChecked }: CheckedFields,
): SavedFile {
  const [type = '', etag, modified] = ['content-type', 'etag', 'last-modified'].map(header);
  return {
    type,
    kind,
    needed: needed || undefined,
    etag,
    modified,
    hash,
    links,
    tedium: trapScore || undefined,
    login,
    setsCookie: undefined,
    checked: named || undefined,
    scriptsChecked,
    drawing,
    at: Date.now(),
  };
}

/** Whether a saved file is drawn, or left undrawn, as `mode` asks. `runBegan` is the time at which this run began. */
export function isDrawnAsWanted(
  file: SavedFile | undefined,
  mode: RenderMode,
  folder: string,
  runBegan: number,
): boolean {
  const { drawing, at = Infinity, type = '' } = file ?? {};
  if (mode === 'never') return !drawing || drawing.holds === 'served';
  if (!drawing) return mode === 'auto' || !isHtmlType(type);
  const sourceFile = sourceFileOf(folder, { drawing });
  // The files that a router needs for a page are found at the end of a run, which an interrupted one never reached.
  const isUnfinished = drawing.isUndrawn || (drawing.holds === 'stripped' && at < runBegan);
  return !isUnfinished && (!sourceFile || existsSync(sourceFile));
}
