import { escapeHtml } from './escape.ts';

export interface AtomEntry {
  /** An IRI that stays the same for as long as the entry does. */
  readonly id: string;
  readonly title: string;
  readonly updated: number;
  readonly link?: string;
  /** Markup that is safe to show. */
  readonly html?: string;
}

interface AtomFeed extends Omit<AtomEntry, 'html'> {
  readonly entries: readonly AtomEntry[];
}

/** XML forbids these characters, even as references, and one of them makes a reader refuse the whole feed. */
const FORBIDDEN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const xml = (text: string): string => escapeHtml(text.replace(FORBIDDEN, '\ufffd'));

function elementsOf({ id, title, updated, link, html }: AtomEntry, indent: string): string {
  const elements = [
    `<id>${xml(id)}</id>`,
    `<title>${xml(title)}</title>`,
    `<updated>${new Date(updated).toISOString()}</updated>`,
    link && `<link href="${xml(link)}"/>`,
    html !== undefined && `<content type="html">${xml(html)}</content>`,
  ];
  return elements.map((element) => (element ? `${indent}${element}\n` : '')).join('');
}

export function writeAtom({ entries, ...feed }: AtomFeed): string {
  return [
    '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">\n',
    elementsOf(feed, '  '),
    '  <author><name>Sitewake</name></author>\n',
    ...entries.map((entry) => `  <entry>\n${elementsOf(entry, '    ')}  </entry>\n`),
    '</feed>\n',
  ].join('');
}
