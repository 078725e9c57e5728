// More list pages, which only the benchmark reads (model-labelled).
import { each, framed, type ListPage, links } from './list-pages.ts';

export const MORE_LIST_PAGES: Record<string, ListPage> = {
  'utility classes': {
    truth: '[role=list] a.font-semibold',
    on: (day) =>
      `<nav class="flex gap-4"><a class="text-sm font-semibold" href="/">Home</a></nav><div class="mx-auto max-w-2xl"><div role="list" class="divide-y">${each(day, (s) => `<div class="flex py-4 hover:bg-gray-50"><div class="w-12"><a href="/u/${s.index}"><img src="/u.png"></a></div><div class="flex-1"><a class="text-lg font-semibold md:text-xl" href="${s.url}">${s.title}</a><p class="text-sm"><a class="text-gray-500" href="/t/${s.index}">${s.subject}</a></p></div></div>`)}</div></div>`,
  },
  'forum with pinned threads': {
    truth: '.topiclist.topics a.topictitle',
    on: (day) =>
      framed(
        `<div class="forumbg"><ul class="topiclist"><li class="header"><dl><dt>Topics</dt><dd>Replies</dd></dl></li></ul><ul class="topiclist topics">${each(day, (s) => `<li class="row bg${(s.index % 2) + 1}${s.index < 2 ? ' sticky' : ''}"><dl class="row-item ${s.index % 3 ? 'topic_read' : 'topic_read_hot'}"><dt><div class="list-inner">${s.index % 4 ? '' : `<a class="unread" href="${s.url}#new">»</a>`}<a href="${s.url}" class="topictitle">${s.title}</a> by <a href="/m/${s.index}" class="username">m${s.index}</a></div></dt><dd class="posts">${s.index}</dd></dl></li>`)}</ul></div>`,
      ),
  },
  'custom elements, minified': {
    truth: 'feed-post [slot=title]',
    on: (day) =>
      `<app-shell><side-bar><a slot=title href=/hot>Hot</a></side-bar><post-feed>${each(day, (s) => `<feed-post id=t3_${s.id}x data-rank=${s.index}><span slot=credit><a href=/r/${s.index}>r/${s.subject}</a></span><a slot=title href=/p/${s.id}>${s.title}</a></feed-post><hr>`).replaceAll('\n', '')}</post-feed></app-shell>`,
  },
  'shop with microdata': {
    truth: '.products [itemprop=name]',
    on: (day) =>
      framed(
        `<ol class="breadcrumb"><li><span itemprop="name">Shop</span></li></ol><ul class="products columns-4">${each(day, (s) => `<li class="product ${s.index % 4 ? 'instock' : 'first outofstock'} product_cat-${s.subject.length}"><a\n  href="${s.url}"\n  class="product-link">${s.index % 3 ? '' : '<span class="onsale">Sale!</span>'}<span itemprop="name">${s.title}</span><span class="price">€${s.index}</span></a><a href="?add=${s.id}" class="button">Add</a></li>`)}</ul>`,
      ),
  },
  'numbered results with a pager': {
    truth: '#results h3 a',
    on: (day) =>
      framed(
        `<div id="results"><ol>${each(day, (s) => `<li><div><h3><a href="${s.url}" title="a > b">${s.title}</a></h3><cite>site.test</cite>${s.index % 3 ? '' : `<ul>${links('Prices', 'Hours')}</ul>`}</div></li>`)}</ol><ul class="pager">${links('1', '2')}</ul></div>`,
      ),
  },
  'classless boxes': {
    truth: 'body > div:nth-of-type(2) b',
    on: (day) =>
      `<div><a href="/">Start</a> <b>Board</b></div><div>${each(day, (s) => `<div><div><b>${s.title}</b></div><div>Room ${s.index}</div><div>${s.subject}</div></div>`)}</div><div>Printed daily</div>`,
  },
  'same teasers in main and aside': {
    truth: 'main .teaser__link',
    on: (day) => {
      const teaser = (s) =>
        `<div class="teaser${s.index ? '' : ' teaser--large'}"><p class="teaser__kicker">${s.subject}</p><a class="teaser__link" href="${s.url}">${s.title}</a></div>`;
      return framed(
        `<div class="page"><main>${each(day, teaser)}</main><aside>${each(day + 1, teaser, 3)}</aside></div>`,
      );
    },
  },
  'server index': {
    truth: 'tr:nth-child(n+4) td a',
    on: (day) =>
      `<h1>Index of /pub</h1><table><tr><th></th><th><a href="?C=N">Name</a></th><th><a href="?C=S">Size</a></th></tr><tr><th colspan="3"><hr></th></tr>
<tr><td><img src="/back.gif"></td><td><a href="/">Parent Directory</a></td><td>-</td></tr>${each(day, (s) => `<tr><td><img src="/file.gif"></td><td><a href="f${s.id}.gz">f${s.id}.gz</a></td><td align="right">${s.index}K</td></tr>`)}</table>`,
  },
  'one-line table of rates': {
    truth: '#rates tbody th',
    on: (day) =>
      framed(
        `<table id="about"><tr><th>Source<td>Port office</table><table id="rates"><thead><tr><th>Berth<th>Rate<tbody>${each(day, (s) => `<tr><th scope=row>${s.subject} ${s.id}<td>${s.index}.25`).replaceAll('\n', '')}</table>`,
      ),
  },
  'releases with notes': {
    truth: '.release > h2 a',
    on: (day) =>
      framed(
        `<div class="releases">${each(day, (s) => `<section class="release" id="v${s.id}"><h2><a href="${s.url}">${s.subject} ${s.id}</a>${s.index ? '' : ' <span class="label">Latest</span>'}</h2><div class="notes"><h2><a href="#fixes">Fixes</a></h2><ul>${links('one', 'two')}</ul></div></section>`)}</div>`,
      ),
  },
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
  'most names are links': {
    truth: '.ports li',
    on: (day) =>
      framed(
        `<ul class="ports">${each(day, (s) => `<li>${s.index % 4 === 2 ? `${s.subject} ${s.id}` : `<a href="${s.url}">${s.subject} ${s.id}</a>`}</li>`)}</ul>`,
      ),
  },
  'an item kept as a template': {
    truth: '#orders > li:not([hidden]) .what',
    on: (day) =>
      framed(
        `<ul id="orders"><li hidden><span class="what">{{name}}</span></li>${each(day, (s) => `<li><span class="what">${s.title}</span></li>`)}</ul>`,
      ),
  },
  'the rest folded away': {
    truth: '.minutes li a',
    on: (day) =>
      framed(
        `<div class="minutes"><ul>${each(day, (s) => `<li class="paper"><a href="${s.url}">${s.title}</a></li>`, 4)}</ul><details><summary>Older</summary><ul>${each(day + 2, (s) => `<li class="paper"><a href="${s.url}">${s.title}</a></li>`, 4)}</ul></details></div>`,
      ),
  },
  'prices with reductions': {
    truth: '.product .price:not(.was)',
    on: (day) =>
      framed(
        `<div class="grid">${each(day, (s) => `<div class="product"><h3>${s.title}</h3>${s.index % 3 === 2 ? `<span class="price was">£${s.id}</span><span class="price sale">£${s.index}</span>` : `<span class="price">£${s.id}</span>`}</div>`)}</div>`,
      ),
  },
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
