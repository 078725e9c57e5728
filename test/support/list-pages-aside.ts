// List pages that were written after the builder's rules were tuned (model-labelled). Do not tune on these.
import { each, framed, type ListPage, links } from './list-pages.ts';

export const PAGES_ASIDE: Record<string, ListPage> = {
  'issue tracker': {
    truth: '.js-issue-row a.markdown-title',
    on: (day) =>
      framed(
        `<div class="Box"><div class="Box-header d-flex"><a class="btn-link" href="?q=open">Open</a></div><div aria-label="Issues" role="group">${each(day, (s) => `<div id="issue_${s.id}" class="Box-row p-0 js-issue-row${s.index % 3 ? '' : ' Box-row--unread'}"><div class="d-flex"><div class="pt-2"><svg class="octicon"><path d="M0 0"/></svg></div><div class="flex-auto p-2"><a id="issue_${s.id}_link" class="Link--primary h4 markdown-title" href="${s.url}">${s.title}</a>${s.index % 2 ? '<span class="lh-default"><a class="IssueLabel" href="?l=bug">bug</a></span>' : ''}<div class="text-small"><a class="Link--muted" href="/u">someone</a></div></div></div></div>`)}</div></div>`,
      ),
  },
  'preprint listing': {
    truth: 'dd .list-title',
    on: (day) =>
      framed(
        `<div id="dlpage"><h3>New submissions</h3><dl id='articles'>${each(day, (s) => `<dt><a name='item${s.index}'>[${s.index}]</a> <a href ="/abs/${s.id}" title="Abstract">2031.${s.id}</a> [<a href="/pdf/${s.id}">pdf</a>]</dt><dd><div class='meta'><div class='list-title mathjax'><span class='descriptor'>Title:</span> ${s.title}</div><div class='list-authors'><a href="/a">Desk</a></div></div></dd>`)}</dl></div>`,
      ),
  },
  'content views': {
    truth: '.view-notices .views-field-title a',
    on: (day) => {
      const row = (s) =>
        `<div class="views-row views-row-${s.index + 1} views-row-${s.index % 2 ? 'even' : 'odd'}"><div class="views-field views-field-created"><span class="field-content">${s.index} May</span></div><div class="views-field views-field-title"><span class="field-content"><a href="${s.url}" hreflang="en">${s.title}</a></span></div></div>`;
      const view = (name, rows) =>
        `<div class="view view-${name} js-view-dom-id-${day}f3a9c1"><div class="view-content">${rows}</div></div>`;
      return framed(view('notices', each(day, row)) + view('events', each(day + 1, row, 3)));
    },
  },
  'job board': {
    truth: '.job h2',
    on: (day) =>
      framed(
        `<!-- <li class="job"><h2>Sample</h2></li> --><ul class="jobs">${each(day, (s) => `<li class="job${s.index === 3 ? ' highlighted' : ''}" data-id="${s.id}"><a href="${s.url}"><h2>\n  ${s.title}\n</h2><span class="company">${s.subject} Ltd</span></a></li>${s.index === 4 ? '<li class="signup"><h2>Get jobs by mail</h2></li>' : ''}`)}</ul>`,
      ),
  },
  'events by month': {
    truth: 'td.what a',
    on: (day) =>
      framed(
        `<table class="events">${[0, 1].map((month) => `<tr><th colspan="2">Month ${month + day}</th></tr>${each(day + month, (s) => `<tr><td class="when">${s.index + 1}th</td><td class="what"><a href="${s.url}">${s.title}</a></td></tr>`, 4)}`).join('')}</table>`,
      ),
  },
  'wiki list with notes': {
    truth: '.mw-parser-output > ul > li > a:first-child',
    on: (day) =>
      framed(
        `<div id="bodyContent"><div class="mw-parser-output"><p>See the <a href="/wiki/Port">port</a>.</p><ul>${each(day, (s) => `<li><a href="${s.url}"${s.index % 4 === 2 ? ' class="mw-redirect"' : ''} title="${s.subject}">${s.title}</a>, in <a href="/wiki/Town">town</a><sup class="reference"><a href="#n">[${s.index}]</a></sup></li>`)}</ul><div class="navbox"><ul>${links('Ports', 'Piers')}</ul></div></div></div>`,
      ),
  },
};
