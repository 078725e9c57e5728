// List pages that were written after the builder's rules were tuned (model-labelled). Do not tune on these.
import { each, framed, type ListPage, links } from './list-pages.ts';

export const PAGES_ASIDE: Record<string, ListPage> = {
  'questions with tags': {
    truth: '.s-post-summary h3 a',
    on: (day) =>
      framed(
        `<div id="mainbar"><div id="questions">${each(day, (s) => `<div id="question-summary-${s.id}" class="s-post-summary js-post-summary"><div class="s-post-summary--stats"><span>${s.index}</span> votes</div><div class="s-post-summary--content"><h3 class="s-post-summary--content-title"><a href="${s.url}" class="s-link">${s.title}</a></h3><ul class="tags">${links('tides', 'boats')}</ul></div></div>`)}</div></div><div id="sidebar"><h3><a class="s-link" href="/hot">Hot</a></h3><ul>${links('one', 'two')}</ul></div>`,
      ),
  },
  'mailing list archive': {
    truth: 'body > ul:nth-of-type(2) > li > a[href]',
    on: (day) =>
      `<H1>Archives by date</H1><ul><li><b>Sorted by:</b> <a href="thread.html">[ thread ]</a> <a href="author.html">[ author ]</a><li><b><a href="/info">More info</a></b></ul><p>Messages: 7<ul>${each(day, (s) => `<LI><A HREF="00${s.id}.html">[port] ${s.title}\n</A><A NAME="${s.id}">&nbsp;</A>\n<I>Desk ${s.index}\n</I>`)}</ul>`,
  },
  'static blog': {
    truth: '.post-link',
    on: (day) =>
      framed(
        `<main class="page-content"><div class="wrapper"><h2 class="post-list-heading">Posts</h2><ul class="post-list">${each(day, (s) => `<li><span class="post-meta">Mar ${s.index + 1}, 2031</span>\n<h3>\n<a class="post-link" href="${s.url}">\n${s.title}\n</a>\n</h3></li>`)}</ul><p>subscribe <a href="/feed.xml">via RSS</a></p></div></main>`,
      ),
  },
  'component framework': {
    truth: 'app-episode strong',
    on: (day) =>
      `<app-root _nghost-c${day}1><mat-toolbar class="mat-toolbar"><strong>Radio</strong></mat-toolbar><div _ngcontent-c${day}4 class="episodes">${each(day, (s) => `<app-episode _ngcontent-c${day}4 class="ng-star-inserted"><!----><div class="mat-card ng-tns-c${day}-${s.index}"><button>Play</button><strong>${s.title}</strong><span>${s.index + 20} min</span></div><!----></app-episode>`)}</div></app-root>`,
  },
  'classified ads': {
    truth: '.results .title',
    on: (day) =>
      framed(
        `<ol class="results"><li class="hub-links"><div>See also</div><a href="/boats">boats</a></li>${each(day, (s) => `<li class="result" title="${s.subject}"><a href="${s.url}"><div class="title">${s.title}</div><div class="details">${s.index % 3 ? `<div class="price">$${s.id}</div>` : ''}<div class="location">Quay</div></div></a></li>`)}</ol>`,
      ),
  },
  'league table': {
    truth: '#standings td:nth-child(2)',
    on: (day) =>
      framed(
        `<div id="standings"><table><tr><th>#</th><th>Crew</th><th>Points</th></tr>${each(day, (s) => `<tr${s.index < 2 ? ' class="promotion"' : s.index > 5 ? ' class="relegation"' : ''}><td>${s.index + 1}</td><td>${s.subject} ${s.id}</td><td>${30 - s.index}</td></tr>`)}</table></div><table><tr><td>Key</td><td>Promotion</td></tr></table>`,
      ),
  },
};
