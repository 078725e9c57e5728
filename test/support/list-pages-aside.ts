// List pages that were written after the builder's rules were tuned (model-labelled). Do not tune on these.
import { each, framed, type ListPage } from './list-pages.ts';

export const PAGES_ASIDE: Record<string, ListPage> = {
  'link aggregator': {
    truth: 'a.u-url',
    on: (day) =>
      framed(
        `<div id="inside"><ol class="stories list">${each(day, (s) => `<li id="story_${s.id}ab" class="story ${s.index % 5 ? '' : 'upvoted'}"><div class="story_liner h-entry"><div class="voters"><a class="upvoter" href="/login">${s.index}</a></div><div class="details"><span role="heading" class="link h-cite"><a class="u-url" href="${s.url}">${s.title}</a></span><span class="tags"><a class="tag tag_${s.index}" href="/t">${s.subject}</a></span></div></div></li>`)}</ol></div>`,
      ),
  },
  'package search': {
    truth: '.package-snippet__name',
    on: (day) =>
      framed(
        `<form><ul class="unstyled" aria-label="Results">${each(day, (s) => `<li>\n<a class="package-snippet" href="${s.url}">\n<h3 class="package-snippet__title">\n<span class="package-snippet__name">${s.subject}-${s.id}</span>\n<span class="package-snippet__version">1.${s.index}</span></h3><p>${s.title}</p></a></li>`)}</ul></form>`,
      ),
  },
  'paragraphs of a bulletin': {
    truth: 'blockquote p > b',
    on: (day) =>
      `<center><h1>Bulletin</h1><p><b>Issue ${day}</b></p></center><blockquote>${each(day, (s) => `<p><b>${s.title}</b><br>Word from the ${s.subject}. <a href="${s.url}">Details</a></p><hr>`)}</blockquote><p><b>Write to us</b>`,
  },
  'timetable of divs': {
    truth: '.board .line .cell:nth-child(2)',
    on: (day) =>
      framed(
        `<div class="board"><div class="head"><div class="cell">Time</div><div class="cell">To</div><div class="cell">Gate</div></div>${each(day, (s) => `<div class="line"><div class="cell">0${s.index}:15</div><div class="cell">${s.subject} ${s.id}</div><div class="cell">${s.index}</div></div>`)}</div>`,
      ),
  },
  'magazine front': {
    truth: '#river article h3 a',
    on: (day) =>
      framed(
        `<div id="river">${each(day, (s) => `<article class="card ${s.index % 4 ? 'text' : 'photo'}">${s.index % 4 ? '' : `<figure><a href="${s.url}"><img src="/${s.id}.jpg"></a></figure>`}<header><a href="/s">${s.subject}</a><h3><a href="${s.url}">${s.title}</a></h3></header></article>${s.index === 2 ? '<div class="ad-slot"><h3><a href="/buy">Buy</a></h3></div>' : ''}`)}</div><div id="popular"><article class="card text"><header><h3><a href="/old">Old</a></h3></header></article></div>`,
      ),
  },
  'preformatted index': {
    truth: 'pre a',
    on: (day) =>
      `<h1>Files</h1><hr><pre>${each(day, (s) => `<a href="f-${s.id}.tar.gz">f-${s.id}.tar.gz</a>     0${s.index}-Mar-2031   ${s.id}`)}</pre><hr><address><a href="/">Harbour server</a></address>`,
  },
};
