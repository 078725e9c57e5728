// List pages in the manner of common site builders, with their usual clutter (model-labelled).
import { each, framed, type ListPage, links } from './list-pages.ts';

export const SITE_LIST_PAGES: Record<string, ListPage> = {
  'block theme': {
    truth: '.wp-block-post-title a',
    on: (day) =>
      framed(
        `<main class="wp-block-group is-layout-flow"><ul class="wp-block-post-template">${each(day, (s) => `<li class="wp-block-post post-${s.id} post hentry ${s.index % 3 ? 'has-post-thumbnail' : ''} tag-${s.subject}">${s.index % 3 ? `<figure class="wp-block-post-featured-image"><a href="${s.url}"><img src="/${s.id}.jpg"></a></figure>` : ''}<h2 class="wp-block-post-title"><a href="${s.url}" target="_self" >${s.title}</a></h2></li>`)}</ul></main>`,
      ),
  },
  'lead story with a larger heading': {
    truth: '.stories .headline a',
    on: (day) =>
      framed(
        `<div class="stories">${each(day, (s) => `<article class="story"><h${s.index ? 3 : 2} class="headline"><a href="${s.url}">${s.title}</a></h${s.index ? 3 : 2}><p>By the ${s.subject}</p></article>`)}</div>`,
      ),
  },
  'first two cards are wide': {
    truth: '.feed h2',
    on: (day) =>
      framed(
        `<div class="feed">${each(day, (s) => `<article class="post-card ${s.index < 2 ? 'post-card-large' : ''} ${s.index % 3 === 2 ? 'no-image' : ''}"><div class="post-card-content"><a class="post-card-link" href="${s.url}"><header><h2 class="post-card-title">${s.title}</h2></header></a></div></article>`)}</div>`,
      ),
  },
  'columns of different widths': {
    truth: '.tile h3 a',
    on: (day) =>
      framed(
        `<div class="row">${each(day, (s) => `<div class="${s.index < 2 ? 'col-lg-6 mb-5' : 'col-lg-4 mb-3'}"><div class="tile"><h3><a href="${s.url}">${s.title}</a></h3></div></div>`)}</div>`,
      ),
  },
  'groups that each have an id': {
    truth: '.department .opening > a',
    on: (day) =>
      framed(
        `<div id="main">${['deck', 'engine-room', 'shore'].map((name, group) => `<section class="department" id="${name}"><h3>${name}</h3>${each(day + group, (s) => `<div class="opening"><a href="${s.url}">${s.title}</a><br><span class="location">${s.subject}</span></div>`, 3 + group)}</section>`).join('')}</div>`,
      ),
  },
  'items that each have an id': {
    truth: '.faq h3',
    on: (day) =>
      framed(
        `<div class="faq">${each(day, (s) => `<div id="about-${'abcdefghij'[s.index]}${'ae'[day]}"><h3>${s.title}</h3><div><p>Ask the ${s.subject}.</p></div></div>`)}</div>`,
      ),
  },
  'rows marked by kind': {
    truth: '.files td.name a',
    on: (day) =>
      framed(
        `<table class="files"><tr><th>Name<th>Size${each(day, (s) => `<tr class="${s.index < 3 ? 'folder' : 'file'}"><td class="name"><a href="${s.url}">${s.subject}${s.id}</a><td>${s.index}`)}</table>`,
      ),
  },
  'links marked by where they lead': {
    truth: '#reading li > a',
    on: (day) =>
      framed(
        `<ul id="reading">${each(day, (s) => `<li><a class="${s.index % 4 < 2 ? 'external' : 'internal'}" href="${s.url}">${s.title}</a></li>`)}</ul>`,
      ),
  },
  'some names are links': {
    truth: '.crew td:first-child',
    on: (day) =>
      framed(
        `<table class="crew"><tr><th>Name</th><th>Post</th></tr>${each(day, (s) => `<tr><td>${s.index % 3 === 2 ? `<a href="${s.url}">${s.subject} ${s.id}</a>` : `${s.subject} ${s.id}`}</td><td>Mate</td></tr>`)}</table>`,
      ),
  },
  'a table with spanning cells': {
    truth: '.programme td a',
    on: (day) =>
      framed(
        `<table class="programme">${each(day, (s) => `<tr>${s.index % 3 ? '' : `<td rowspan="3">Day ${s.index}</td>`}<td>1${s.index}:00</td><td><a href="${s.url}">${s.title}</a></td></tr>`)}</table>`,
      ),
  },
  'a grid made of a table': {
    truth: '#gallery td a',
    on: (day) =>
      framed(
        `<table id="gallery">${[0, 1, 2].map((row) => `<tr>${each(day + row, (s) => `<td align="center"><img src="/${s.id}.gif"><br><a href="${s.url}">${s.title}</a></td>`, 3)}</tr>`).join('')}</table>`,
      ),
  },
  'a table with a total': {
    truth: '.landings tr:not(.total) > td:first-child',
    on: (day) =>
      framed(
        `<table class="landings"><tr><th>Boat<th>Tonnes${each(day, (s) => `<tr><td>${s.subject} ${s.id}<td>${s.index}`)}<tr class="total"><td>Total<td>99</table>`,
      ),
  },
  'a table with headings in plain cells': {
    truth: 'tr:not([bgcolor]) > td:nth-child(2)',
    on: (day) =>
      `<table border=1><tr bgcolor="#cccccc"><td><b>Date</b><td><b>Event</b>${each(day, (s) => `<tr><td>${s.index + 1} May<td>${s.title}`)}</table>`,
  },
  'a table with section rows': {
    truth: '.fees td:first-child:not([colspan])',
    on: (day) =>
      framed(
        `<table class="fees">${each(day, (s) => `${s.index % 4 ? '' : `<tr><td colspan="2">Quay ${s.index}</td></tr>`}<tr><td>${s.title}</td><td>£${s.id}</td></tr>`)}</table>`,
      ),
  },
  'a list that ends in a link to more': {
    truth: '.latest li:not(.more) a',
    on: (day) =>
      framed(
        `<div class="latest"><ul>${each(day, (s) => `<li><a href="${s.url}">${s.title}</a></li>`)}<li class="more"><a href="/news">All news</a></li></ul></div>`,
      ),
  },
  'old items in a comment and a script': {
    truth: 'h4.notice a',
    on: (day) =>
      framed(
        `<div>${each(day, (s) => `<h4 class="notice"><a href="${s.url}">${s.title}</a></h4>${s.index === 3 ? '<!-- <h4 class="notice"><a href="/old">Old</a></h4> -->' : ''}`)}</div><script>const row = '<h4 class="notice"><a href="#">x</a></h4>';</script>`,
      ),
  },
  'a slider with copies': {
    truth: '.slide:not(.slide-cloned) h3',
    on: (day) =>
      framed(
        `<div class="track">${each(day, (s) => `<div class="slide slide-cloned" aria-hidden="true"><h3>${s.title}</h3></div>`, 2)}${each(day, (s) => `<div class="slide"><h3>${s.title}</h3></div>`)}</div>`,
      ),
  },
  'a sponsored label': {
    truth: '.hit:not(:has(.sponsored-label)) h2 a',
    on: (day) =>
      framed(
        `<div class="hits">${each(day, (s) => `<div class="hit">${s.index === 3 + day ? '<span class="sponsored-label">Sponsored</span>' : ''}<h2><a href="${s.url}"><span>${s.title}</span></a></h2></div>`)}</div>`,
      ),
  },
  'two columns of one list': {
    truth: '.index li a',
    on: (day) =>
      framed(
        `<div class="index">${['left', 'right'].map((side, column) => `<div class="column ${side}"><ul>${each(day + 2 * column, (s) => `<li><a href="${s.url}">${s.title}</a></li>`, 5)}</ul></div>`).join('')}</div>`,
      ),
  },
  'years of an archive': {
    truth: 'main li > a',
    on: (day) =>
      framed(
        `<main>${[2031, 2030, 2029].map((year, group) => `<h2 id="y${year}">${year}</h2><ul>${each(day + group, (s) => `<li><time>${s.index + 1} May</time> <a href="/${year}/${s.subject}-${group ? s.id : 'abcdefgh'[s.index]}">${s.title}</a>${group === 2 ? ' <small>old</small>' : ''}</li>`, 4)}</ul>`).join('')}</main>`,
      ),
  },
  'a paragraph for each link': {
    truth: '.entry-content p:not(:first-child) a',
    on: (day) =>
      framed(
        `<div class="entry-content"><p>These are the notices of the year, as the board has passed them. Write to <a href="mailto:desk@site.test">the desk</a> for older ones.</p>${each(day, (s) => `<p><a href="/files/${s.id}.pdf">${s.title}</a></p>`)}</div>`,
      ),
  },
  'text from a word processor': {
    truth: 'p.MsoListParagraph a',
    on: (day) =>
      `<body lang=EN-GB><div class=WordSection1><p class=MsoNormal><a href="index.htm">Home</a></p>${each(day, (s) => `<p class=MsoListParagraph style='text-indent:-18.0pt'>${s.index % 3 === 2 ? '' : "<span style='font-size:12.0pt'>"}<a\nhref="${s.id}.htm">${s.title}</a>${s.index % 3 === 2 ? '' : '</span>'}<o:p></o:p></p>`)}</div>`,
  },
  'a wrapper on some items': {
    truth: '.shelf h3',
    on: (day) =>
      framed(
        `<div class="shelf">${each(day, (s) => {
          const card = `<div class="book"><h3>${s.title}</h3><p>${s.subject}</p></div>`;
          return s.index % 4 === 3 ? `<div class="ribbon">${card}</div>` : card;
        })}</div>`,
      ),
  },
  'a feed': {
    truth: 'item > title',
    on: (day) =>
      `<rss><channel><title>Harbour</title>${each(day, (s) => `<item><title>${s.subject} ${s.id}</title><guid>${s.id}</guid></item>`)}</channel></rss>`,
  },
  'trending repositories': {
    truth: 'article.Box-row h2 a',
    on: (day) =>
      framed(
        `<div class="Box"><div class="Box-header"><a href="/developers">Developers</a></div><div>${each(day, (s) => `<article class="Box-row"><div class="float-right"><a href="/login" class="btn">Star</a></div><h2 class="h3 lh-condensed"><a data-click='{"a":"b>c"}' href="/${s.subject}/${s.id}" class="Link"><svg><path d="M1"></path></svg>\n<span class="text-normal">${s.subject} /</span>\n r${s.id}</a></h2></article>`)}</div></div>`,
      ),
  },
  'tags in a cloud': {
    truth: '.cloud a',
    on: (day) =>
      framed(
        `<p class="cloud">${each(day, (s) => `<a href="/tag/${s.id}" class="size${s.index < 2 ? 1 : 2 + (s.index % 3)}">${s.subject}</a>`)}</p>`,
      ),
  },
  'status of services': {
    truth: '.components .name',
    on: (day) =>
      framed(
        `<div class="components">${each(day, (s) => `<div class="component"><div class="inner ${s.index === 4 - day ? 'degraded' : 'operational'}"><span class="name">${s.subject} ${s.id}</span><span class="state">Up</span></div></div>`)}</div>`,
      ),
  },
  'timeline on two sides': {
    truth: '.timeline h4',
    on: (day) =>
      framed(
        `<ul class="timeline">${each(day, (s) => `<li${s.index % 2 ? ' class="timeline-inverted"' : ''}><div class="panel ${s.index % 2 ? 'right' : 'left'}"><h4>${s.title}</h4></div></li>`)}</ul>`,
      ),
  },
  'menu and list in the same box': {
    truth: 'h2 + ul a',
    on: (day) =>
      `<div id="page"><ul>${links('Home', 'Local', 'Sport', 'About')}</ul><h2>Notices</h2><ul>${each(day, (s) => `<li><a href="/${s.subject}-${'abcdefghi'[s.index]}-notice-to-mariners">${s.title}</a></li>`)}</ul></div>`,
  },
  'links after bold dates': {
    truth: '#news > a',
    on: (day) =>
      `<div id="news">${each(day, (s) => `<b>${s.index + 1} May</b> <a href="${s.url}">${s.title}</a> <small>(<a href="${s.id}.pdf">PDF</a>)</small><br>`)}</div>`,
  },
  'a table in two bodies': {
    truth: 'td.t a',
    on: (day) =>
      framed(
        `<table>${[0, 1].map((g) => `<tbody id="${g ? 'normal' : 'sticky'}threads">${each(day + g, (s) => `<tr><td class="t"><a href="${s.url}">${s.title}</a></td><td>1</td></tr>`, 3 + g)}</tbody>`).join('')}</table>`,
      ),
  },
  'teasers that are called promos': {
    truth: '.promo__title',
    on: (day) =>
      framed(
        `<ol class="stream">${each(day, (s) => `<li><div class="promo promo--${s.index % 2 ? 'video' : 'text'}"><a class="promo__link" href="${s.url}"><span class="visually-hidden">${s.index % 2 ? 'Video' : ''}</span><span class="promo__title">${s.title}</span></a></div></li>`)}</ol>`,
      ),
  },
  'small ads': {
    truth: '.ad-title a',
    on: (day) =>
      framed(
        `<ul>${each(day, (s) => `<li class="ad-listitem ${s.index === 4 ? 'ad-top' : ''}"><article class="aditem"><h2 class="ad-title"><a href="${s.url}">${s.title}</a></h2></article></li>`)}</ul>`,
      ),
  },
  'headings of which some are links': {
    truth: '.talk h3',
    on: (day) =>
      framed(
        `<div>${each(day, (s) => `<div class="talk"><h3>${s.index % 3 === 2 ? s.title : `<a href="${s.url}">${s.title}</a>`}</h3><p>Room 1</p></div>`)}</div>`,
      ),
  },
  'pinned and closed topics': {
    truth: '.topic-title a',
    on: (day) =>
      framed(
        `<table class="topic-list"><tbody>${each(day, (s) => `<tr class="topic-list-item ${s.index < 2 ? 'pinned closed' : ''}"><td class="topic-title">${s.index < 2 ? '<span class="statuses"><i></i></span>' : ''}<a href="${s.url}">${s.title}</a></td></tr>`)}</tbody></table>`,
      ),
  },
  'messages seen and unseen': {
    truth: '.inbox .subj',
    on: (day) =>
      framed(
        `<div class="inbox">${each(day, (s) => `<div class="${s.index < 3 ? 'msg-fresh' : 'msg-seen'}"><span class="from">A</span><span class="subj">${s.title}</span></div>`)}</div>`,
      ),
  },
  'bare boxes, and a lone link below': {
    truth: 'div[style] > div > a',
    on: (day) =>
      `<div><a href="/">Home</a></div><div style="margin:0">${each(day, (s) => `<div style="padding:4px"><a style="color:red" href="${s.url}">${s.title}</a><div style="font-size:9px">x</div></div>`)}</div><div><div><a href="/i">Imprint</a></div></div>`,
  },
  'figures of three shapes': {
    truth: '.g figcaption',
    on: (day) =>
      framed(
        `<div class="g">${each(day, (s) => `<figure class="${s.index < 2 ? 'landscape' : s.index % 2 ? 'portrait' : 'square'}"><img src="${s.id}.jpg"><figcaption>${s.title}</figcaption></figure>`)}</div>`,
      ),
  },
  'dividers among the items': {
    truth: 'li.entry a',
    on: (day) =>
      framed(
        `<ul id="log">${each(day, (s) => `${s.index % 3 ? '' : `<li class="divider"><a href="/d${s.index}">Day ${s.index}</a></li>`}<li class="entry"><a href="${s.url}">${s.title}</a></li>`)}</ul>`,
      ),
  },
};
