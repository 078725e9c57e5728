// List pages that were written after the builder's rules were tuned (model-labelled). Do not tune on these.
import { each, framed, type ListPage, links } from './list-pages.ts';

export const PAGES_ASIDE: Record<string, ListPage> = {
  'government notices': {
    truth: '.gem-c-document-list__item-title a',
    on: (day) =>
      framed(
        `<main id="content" role="main"><ol class="breadcrumbs">${links('Home', 'Ports')}</ol><ul class="gem-c-document-list">${each(day, (s) => `<li class="gem-c-document-list__item  ">\n<div class="gem-c-document-list__item-title"><a data-track-options='{"n":${s.index}}' class="govuk-link" href="${s.url}">${s.title}</a></div><p>About the ${s.subject}</p><ul class="gem-c-document-list__item-metadata"><li>Updated: <time>1 May</time></li></ul></li>`)}</ul></main>`,
      ),
  },
  'video grid': {
    truth: '.videos figcaption a.name',
    on: (day) =>
      framed(
        `<section class="videos">${each(day, (s) => `<figure><a href="${s.url}"><img data-src="/${s.id}.jpg" src="/blank.gif"><span class="length">1${s.index}:00</span></a><figcaption><a class="name" href="${s.url}">${s.title}</a><br><a class="channel" href="/c">Harbour TV</a></figcaption></figure>`)}</section>`,
      ),
  },
  'weather by hour': {
    truth: '.hours .temp',
    on: (day) =>
      framed(
        `<div class="now"><span class="temp">9°</span></div><div class="hours">${each(day, (s) => `<div class="hour${s.index ? '' : ' hour--now'}"><span class="at">${s.index}:00</span><span class="temp temp-${s.id % 20}">${s.id % 20}°</span></div>`)}</div>`,
      ),
  },
  'nested layout tables': {
    truth: 'td[bgcolor="#ffffff"] font[size="4"] a',
    on: (day) =>
      `<table><tr><td bgcolor="#003366"><font size="2"><a href="/">Home</a><br><a href="/m">Mail</a></font></td><td bgcolor="#ffffff">${each(day, (s) => `<table width="100%"><tr><td><font size="4"><a href="${s.url}">${s.title}</a></font></td></tr><tr><td><font size="2">Posted by <a href="/u">desk</a></font></td></tr></table><br>`)}</td></tr></table>`,
  },
  'recipe cards in a carousel': {
    truth: '[data-testid=card-title]',
    on: (day) =>
      framed(
        `<div class="_1a${day}Xz"><h2 class="_9k${day}Qe">Latest</h2><ul class="_7f${day}Lm">${each(day, (s) => `<li class="_3c${day}Rt"><article><div><h2 data-testid="card-title" class="_9k${day}Qe">${s.title}</h2></div><a href="${s.url}" aria-label="Open"></a></article></li>`)}</ul></div>`,
      ),
  },
  'changelog in details': {
    truth: 'details > summary > strong',
    on: (day) =>
      framed(
        `<article><p><strong>Note:</strong> newest first.</p>${each(day, (s) => `<details${s.index ? '' : ' open'}><summary><strong>Version ${s.id}</strong> <small>${s.subject}</small></summary><p><strong>Fixed</strong> ${s.title}</p></details>`)}</article>`,
      ),
  },
};
