import { writeAtom } from '../../text/atom.ts';
import { writeCsv } from '../../text/csv.ts';
import { escapeHtml, printableJson } from '../../text/escape.ts';
import { distinctItems } from '../identity.ts';
import type { TargetWithResult } from '../result.ts';
import { writeDailyHtml } from './daily-html.ts';
import { headingOf, storiesOf } from './shown-stories.ts';

type ExportWriter = (all: readonly TargetWithResult[], now: number, since: number) => string;

const isoTime = (time?: number): string | undefined => (time ? new Date(time).toISOString() : undefined);

const writeJson: ExportWriter = (all) => {
  const targets = all.map(({ target, result }) => ({
    name: target.name,
    title: target.title,
    url: target.url,
    checked: isoTime(result?.checked),
    retrieved: isoTime(result?.retrieved),
    updated: isoTime(result?.updated),
    error: result?.failure?.message,
    items: distinctItems({ target, result }).map(({ values, found }) => ({
      ...Object.fromEntries(result?.fields.map((field, index) => [field, values[index]]) ?? []),
      _found_: isoTime(found),
    })),
  }));
  return printableJson({ targets });
};

const writeTable: ExportWriter = (all) => {
  const fields = [...new Set(all.flatMap(({ result }) => result?.fields ?? []))];
  const rows = all.flatMap((plucked) => {
    const places = fields.map((field) => plucked.result?.fields.indexOf(field) ?? -1);
    return distinctItems(plucked).map(({ values, found }) => [
      plucked.target.name,
      ...places.map((place) => values[place] ?? ''),
      isoTime(found) ?? '',
    ]);
  });
  return writeCsv([['_target_', ...fields, '_found_'], ...rows]);
};

const writeFeed: ExportWriter = (all, now) => {
  const entries = all.flatMap(({ target, result }) =>
    storiesOf({ target, result }, now).map(({ headline, link, image, facts, summary, item }) => {
      const notes = [[headingOf(target), ...facts].join(' · '), summary].filter(Boolean);
      return {
        id: `urn:sitewake:pluck:${encodeURIComponent(target.name)}:${item.found}:${item.id}`,
        title: headline || headingOf(target),
        updated: item.found,
        link: link || target.url,
        html:
          (image && `<img src="${escapeHtml(image)}" alt="">`) +
          notes.map((note) => `<p>${escapeHtml(note)}</p>`).join(''),
      };
    }),
  );
  entries.sort((a, b) => b.updated - a.updated);
  return writeAtom({
    id: 'urn:sitewake:pluck',
    title: 'Daily',
    updated: entries[0]?.updated ?? now,
    entries,
  });
};

/** By file suffix. */
export const EXPORTS = {
  html: { label: 'Web page', write: writeDailyHtml },
  atom: { label: 'Atom feed', write: writeFeed },
  json: { label: 'JSON', write: writeJson },
  csv: { label: 'CSV', write: writeTable },
} as const satisfies Record<string, { label: string; write: ExportWriter }>;

export type ExportFormat = keyof typeof EXPORTS;
