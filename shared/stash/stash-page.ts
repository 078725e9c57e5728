import { escapeHtml } from '../text/escape.ts';
import { count } from '../text/format.ts';
import { oneLine } from '../text/one-line.ts';
import { describeLinks, displayName, linkedMembers, type Stash } from './stash.ts';
import style from './stash-page.css?raw';

/** On one line, and without `&apos;`, for the sake of Chromium's bookmark reader. */
const text = (value: string): string =>
  escapeHtml(value)
    .replaceAll('&apos;', '&#39;')
    .replace(/\r\n?|\n/g, '&#10;');

/**
 * A page to read that is also a bookmark file. Importers go by its upper-case tags and its lines, and take all text
 * for a title or a note, so addresses and the links between members are shown from attributes.
 */
export function stashAsHtml({ name, members }: Stash): string {
  const linked = linkedMembers(members);
  const entries = members.flatMap((member, index) => {
    const targets = describeLinks(linked[index]);
    return [
      `<DT><A HREF="${text(member.url)}">${text(oneLine(displayName(member)))}</A>`,
      member.note && `<DD>${text(member.note)}`,
      targets && `<DD data-links="${text(targets)}"></DD>`,
    ];
  });
  return `<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<META HTTP-EQUIV="Content-Security-Policy" CONTENT="default-src 'none'; style-src 'unsafe-inline'">
<META NAME="viewport" CONTENT="width=device-width, initial-scale=1">
<META NAME="referrer" CONTENT="no-referrer">
<TITLE>${text(name)}</TITLE>
<STYLE>${oneLine(style)}</STYLE>
<H1 data-count="${count(members.length, 'link')}">${text(name)}</H1>
<DL><p>
<DT><H3>${text(oneLine(name))}</H3>
<DL><p>
${entries.filter(Boolean).join('\n')}
</DL><p>
</DL><p>
`;
}

/** Every mark that could start markup, HTML or a link is escaped. */
const markdown = (value: string): string => oneLine(value).replace(/[\\`*_[\]<>&#|~!$]|^[-+=]|(?<=^\d+)[.)]/g, '\\$&');

export function stashAsMarkdown({ name, members }: Stash): string {
  const linked = linkedMembers(members);
  const entries = members.map((member, index) => {
    const address = member.url.replace(/[\s<>\\]/g, encodeURIComponent).replace(/&(?=#?\w+;)/g, '&amp;');

    const below = [...member.note.split(/[\r\n]/), describeLinks(linked[index])].map(markdown);
    return [`- [${markdown(displayName(member))}](<${address}>)`, ...below.filter(Boolean)].join('  \n  ');
  });
  return `# ${markdown(name)}\n\n${entries.join('\n')}\n`;
}
