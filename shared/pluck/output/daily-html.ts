import { escapeHtml as text } from '../../text/escape.ts';
import type { TargetWithResult } from '../result.ts';
import { isAddressField, type PluckTarget } from '../target.ts';
import { formatTime } from './fill-template.ts';
import { fieldsOf } from './parse-template.ts';
import { firstStories, headingOf, longDate, type ShownStory, storiesOf } from './shown-stories.ts';

const STYLE = `
:root { color-scheme: light dark; --muted: light-dark(#53646f, #9fb0bb); --line: light-dark(#dde3e7, #2e3a43);
  --accent: light-dark(#0b6b8a, #6cc7e6); }
body { max-width: 1200px; margin: auto; padding: 32px 24px; font: 15px/1.45 system-ui, sans-serif;
  background: light-dark(#fff, #11171b); color: light-dark(#16232b, #e6edf1); overflow-wrap: anywhere; }
h1, h2 { font-family: Charter, Georgia, serif; }
h1 { margin: 0 0 28px; padding-bottom: 14px; border-bottom: 3px double; font-size: 40px; }
h2 { margin: 0; font-size: 21px; }
main { columns: 320px; column-gap: 44px; column-rule: 1px solid var(--line); }
section { padding-bottom: 32px; break-inside: avoid; }
ul { margin: 8px 0 0; padding: 0; list-style: none; }
li { display: flow-root; padding: 8px 0; border-top: 1px solid var(--line); }
a { color: inherit; text-decoration: none; }
li, li > a, small { unicode-bidi: plaintext; }
a:hover { color: var(--accent); text-decoration: underline; }
small, summary { display: block; color: var(--muted); font-size: 13px; }
summary { cursor: pointer; }
img { max-width: 100%; border-radius: 6px; }
.thumb { float: right; width: 64px; height: 64px; margin-left: 12px; object-fit: cover; }
mark { margin-right: 6px; background: none; color: var(--accent); font: 700 11px system-ui; text-transform: uppercase; }
img[src=""] { display: none; }
.failure { color: light-dark(#b02a24, #ff9d96); }
`;

function pageOf(heading: string, sections: readonly string[], styleLast = false): string {
  const style = `<style>${STYLE}</style>\n`;
  return `<!doctype html>
<html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Daily</title>
${styleLast ? '' : style}<h1>${heading}</h1>
<main>
${sections.join('')}</main>
${styleLast ? style : ''}</html>
`;
}

function sectionOf(target: PluckTarget, content: string): string {
  return `<section>\n<h2><a href="${text(target.url)}">${text(headingOf(target))}</a></h2>\n${content}</section>\n`;
}

function listOf(stories: readonly ShownStory[]): string {
  const rows = stories.map(({ headline, link, image, facts, summary, isNew }) => {
    const picture = image && `<img${headline && ' class="thumb"'} src="${text(image)}" alt="" loading="lazy">`;
    const lead = link ? `<a href="${text(link)}">${picture}${text(headline)}</a>` : picture + text(headline);
    const notes = [facts.join(' · '), summary].map((note) => note && `<small>${text(note)}</small>`);
    return `<li>${isNew ? '<mark>New</mark>' : ''}${lead}${notes.join('')}</li>\n`;
  });
  return `<ul>\n${rows.join('')}</ul>\n`;
}

/** The Daily page as one file, which needs no template. Items found after `since` are marked. */
export function writeDailyHtml(all: readonly TargetWithResult[], now: number, since: number): string {
  const sections = all.map(({ target, result }) => {
    const stories = storiesOf({ target, result }, since);
    const first = new Set(firstStories(stories));
    const rest = stories.filter((story) => !first.has(story));
    const times = `<small>Updated ${formatTime(result?.updated)} · checked ${formatTime(result?.checked)}</small>\n`;
    const failure = result?.failure ? `<small class="failure">${text(result.failure.message)}</small>\n` : '';
    const more = rest.length > 0 ? `<details><summary>${rest.length} more</summary>\n${listOf(rest)}</details>\n` : '';
    return sectionOf(target, times + failure + listOf([...first]) + more);
  });
  return pageOf(text(longDate(now)), sections);
}

function templateSection(target: PluckTarget): string {
  const fields = fieldsOf(target) ?? [];
  const [lead = 'url', ...others] = fields
    .filter((name) => !isAddressField(name))
    .sort((a, b) => Number(b === 'title') - Number(a === 'title'));
  const picture = fields.includes('image_url') ? '<img class="thumb" src="image_url" alt="">' : '';
  const headline = picture + (fields.includes(lead) ? lead : '');
  const link = fields.includes('url') ? `<a href="url">${headline}</a>` : headline;
  const notes = others.length > 0 ? `<small>${others.join(' · ')}</small>` : '';
  const list = `<ul><pluck name=${target.name} limit=10>\n  <li>${link}${notes}</li></pluck>\n</ul>\n`;
  const times = `<pluck name=${target.name} limit=1><small>Updated _updated_</small></pluck>\n`;
  return sectionOf(target, times + (fields.length > 0 ? list : ''));
}

/** A webpluck template that shows every target, to start from. */
export function starterTemplate(targets: readonly PluckTarget[]): string {
  // The style goes last, so that the pluck tags, which people edit, come first.
  return pageOf('Daily', targets.map(templateSection), true);
}

/** A page's template with a section for one more target, at the end of its content. */
export function withTargetAdded(template: string, target: PluckTarget): string {
  const end = [/<\/main\b/i, /<\/body\b/i, /<\/html\b/i].map((tag) => template.search(tag)).find((at) => at >= 0);
  return template.slice(0, end) + templateSection(target) + template.slice(end ?? template.length);
}
