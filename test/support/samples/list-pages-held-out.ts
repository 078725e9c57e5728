// List pages that were written after the builder's rules were tuned (model-labelled). Do not tune on these.
import { each, framed, type ListPage, links } from './list-pages.ts';

export const HELD_OUT_LIST_PAGES: Record<string, ListPage> = {
  'library catalogue': {
    truth: 'a.title',
    on: (day) =>
      framed(
        `<div id="facets"><ul>${links('Fiction', 'Maps')}</ul></div><form><table class="table results"><tbody>${each(day, (s) => `<tr><td class="select"><input type="checkbox" name="n" value="${s.id}"></td><td class="numcol">${s.index + 1}.</td><td class="bibliocol"><div class="cover"><a href="${s.url}"><img src="/c/${s.id}"></a></div><div id="title_summary_${s.id}" class="title_summary"><a href="${s.url}" class="title">${s.title}</a> by <a href="/au/${s.index}">${s.subject}</a></div><span class="availability ${s.index % 3 ? 'available' : 'onloan'}">Shelf</span></td></tr>`)}</tbody></table></form>`,
      ),
  },
  'podcast episodes': {
    truth: '.episode-list h3 a',
    on: (day) =>
      framed(
        `<section class="latest-episode"><h3><a href="/now">Now playing</a></h3><audio src="/a.mp3"></audio></section><section class="episode-list">${each(day, (s) => `<div class="episode js-episode" data-id="${s.id}"><button aria-label="Play"><svg><use href="#play"/></svg></button><div class="episode-body"><span class="number">#${s.id}</span>\n<h3>\n  <a href="${s.url}">\n    ${s.title}\n  </a>\n</h3><p>With <a href="/g/${s.index}">a guest</a>.</p></div></div>`)}</section>`,
      ),
  },
  'houses for sale': {
    truth: '[data-cy=listing] address',
    on: (day) =>
      framed(
        `<div class="_1k${day}9xz">${each(day, (s) => `<div data-cy="listing" class="_9a${day}bq2"><a href="${s.url}"><div class="_7${day}ppq"><img src="/h${s.id}.jpg"></div><div class="_3${day}zt0"><p>£${s.id},000</p><address>${s.id} ${s.subject} Road</address></div></a></div>${s.index === 3 ? '<div class="_0mortg"><a href="/loan"><p>Get a mortgage</p></a></div>' : ''}`)}</div><address>1 Quay Street</address>`,
      ),
  },
  'security advisories': {
    truth: '#advisories > tt + strong a',
    on: (day) =>
      framed(
        `<div id="advisories"><h2>Recent advisories</h2><p>See the <a href="/faq">questions</a> first.</p>${each(day, (s) => `<tt>[0${s.index + 1} Mar 2031]</tt> <strong><a href="./dsa-${s.id}">DSA-${s.id} ${s.subject}</a></strong> security update<br>`)}</div>`,
      ),
  },
  'commit log': {
    truth: 'table.list td:nth-child(2) > a',
    on: (day) =>
      `<div id='cgit'><table class='tabs'><tr><td><a href='/'>summary</a><a class='active' href='/log'>log</a></td></tr></table><div class='content'><table class='list nowrap'><tr class='nohover'><th class='left'>Age</th><th class='left'>Commit message (<a href='?showmsg=1'>Expand</a>)</th><th>Author</th></tr>${each(day, (s) => `<tr><td><span class='age-${s.index < 2 ? 'hours' : 'days'}'>${s.index + 2} ago</span></td><td><a href='/commit/?id=${s.id}af'>${s.title}</a>${s.index ? '' : "<span class='decoration'><a class='branch-deco' href='/log/'>main</a></span>"}</td><td>${s.subject}</td></tr>`)}</table><ul class='pager'><li><a href='?ofs=50'>[next]</a></li></ul></div></div>`,
  },
  'restaurant menu': {
    truth: '.menu-item-title',
    on: (day) =>
      framed(
        `<div class="menu-block">${['Starters', 'Mains'].map((course, group) => `<div class="menu-section"><div class="menu-section-header"><div class="menu-section-title">${course}</div></div><div class="menu-items">${each(day + group, (s) => `<div class="menu-item"><span class="menu-item-price-top">£${s.index + 6}</span><div class="menu-item-title">${s.title}</div>${s.index % 2 ? '<div class="menu-item-description">With bread</div>' : ''}</div>`, 4)}</div></div>`).join('')}</div>`,
      ),
  },
  'journal contents': {
    truth: '.obj_article_summary .title a',
    on: (day) =>
      framed(
        `<div class="sections">${['Editorial', 'Articles', 'Reviews'].map((part, group) => `<div class="section"><h2>${part}</h2><ul class="cmp_article_list articles">${each(day + group, (s) => `<li><div class="obj_article_summary"><h3 class="title"><a id="article-${s.id}" href="${s.url}">${s.title}${s.index === 1 ? ' <span class="subtitle">A survey</span>' : ''}</a></h3><ul class="galleys_links"><li><a class="obj_galley_link pdf" href="/${s.id}.pdf">PDF</a></li></ul></div></li>`, 1 + 2 * group)}</ul></div>`).join('')}</div>`,
      ),
  },
  'cinema listings': {
    truth: '.film > .info > strong a',
    on: (day) =>
      framed(
        `<div id="today">${each(
          day,
          (s) =>
            `<div class="film cert-${[12, 15, 'pg'][s.index % 3]}"><a href="${s.url}"><img src="/p${s.id}.jpg"></a><div class="info"><strong><a href="${s.url}">${s.title}</a></strong><div class="times">${[
              '14:00',
              '17:30',
              '20:15',
            ]
              .slice(s.index % 3)
              .map((time) => `<a href="/book/${s.id}/${time}">${time}</a>`)
              .join(' ')}</div></div></div>`,
        )}</div>`,
      ),
  },
  'council meetings': {
    truth: 'ul.mgBulletList li a',
    on: (day) =>
      framed(
        `<form id="aspnetForm"><input type="hidden" name="__VIEWSTATE" value="dDw${day}"><div class="mgContent"><ul class="mgActionList">${links('Earlier', 'Later')}</ul><ul class="mgBulletList">${each(day, (s) => `<li><a id="ctl00_rpt_ctl0${s.index}_lnk" href="ieListDocuments.aspx?MId=${s.id}" class="mgMeetingTableLnk">${s.index + 1} Mar 2031&#160;${s.subject}</a> - Agenda${s.index === 4 ? ' <span class="mgCancelled">Cancelled</span>' : ''}</li>`)}</ul></div></form>`,
      ),
  },
  'live reporting': {
    truth: '#live .post h2',
    on: (day) =>
      framed(
        `<aside><h2>Summary</h2><ul>${links('One', 'Two')}</ul></aside><ol id="live" reversed>${each(day, (s) => `<li class="post ${s.index % 4 === 1 ? 'key-event' : ''}" id="block-${s.id}e4b0"><header><a href="#block-${s.id}e4b0"><time>1${s.index}:05</time></a><h2>${s.title}</h2></header><p>More soon.</p>${s.index === 2 ? '<blockquote class="embed"><p>A quote</p></blockquote>' : ''}</li>`)}</ol>`,
      ),
  },
  'social timeline': {
    truth: '.status__content p',
    on: (day) =>
      `<div class="column"><div class="account__header"><p>About me</p></div><div role="feed">${each(day, (s) => `<article aria-posinset="${s.index + 1}"><div class="status__wrapper">${s.index % 3 === 1 ? '<div class="status__prepend"><a href="/@b">B</a> boosted</div>' : ''}<div class="status status-public"><a class="status__relative-time" href="${s.url}">${s.index}h</a><div class="status__content"><p>${s.title} <a href="/tags/sea" class="hashtag">#<span>sea</span></a></p></div></div></div></article>`)}</div></div>`,
  },
  'exchange rates': {
    truth: 'table.forextable td.currency a',
    on: (day) =>
      framed(
        `<table class="forextable"><caption>Rates</caption><thead><tr><th colspan="2">Currency</th><th>Spot</th></tr></thead><tbody>${each(day, (s) => `<tr><td id="${s.subject.slice(0, 3).toUpperCase()}" class="currency"><a href="/graph-${s.id}.html">${s.subject.slice(0, 3)}</a></td><td class="alignLeft"><a href="/graph-${s.id}.html">${s.subject} dollar</a></td><td class="spot"><a href="/graph-${s.id}.html"><span class="rate">1.${s.id}</span><span class="trend ${s.index % 2 ? 'up' : 'down'}"></span></a></td></tr>`)}</tbody></table>`,
      ),
  },
  'Japanese notices': {
    truth: 'dl.news dd a',
    on: (day) =>
      framed(
        `<div id="contents"><h2>お知らせ</h2><dl class="news">${each(day, (s) => `<dt>2031年3月${s.index + 1}日<span class="cat0${(s.index % 3) + 1}">重要</span></dt><dd><a href="/news/${s.id}.${s.index % 3 === 2 ? 'pdf" target="_blank" class="pdf' : 'html'}">港のお知らせ ${s.id}</a>${s.index < 2 ? '<img src="/new.gif" alt="NEW">' : ''}</dd>`)}</dl><p class="btn"><a href="/news/">一覧へ</a></p></div>`,
      ),
  },
  'page builder widgets': {
    truth: '.elementor-post__title a',
    on: (day) =>
      framed(
        `<div class="elementor elementor-42"><section class="elementor-section elementor-element-3f${day}a9c1"><div class="elementor-widget-container"><div class="elementor-posts-container elementor-grid">${each(day, (s) => `<article class="elementor-post elementor-grid-item post-${s.id} type-post"><div class="elementor-post__card">${s.index % 4 ? `<a class="elementor-post__thumbnail__link" href="${s.url}"><img src="/${s.id}.webp"></a>` : ''}<div class="elementor-post__text"><h3 class="elementor-post__title">\n\t\t\t<a href="${s.url}">\n\t\t\t\t${s.title}\t\t\t</a></h3><a class="elementor-post__read-more" href="${s.url}">Read More »</a></div></div></article>`)}</div></div></section></div>`,
      ),
  },
  'newsletter in tables': {
    truth: 'td.content span[style] > a',
    on: (day) =>
      `<table width="600"><tr><td><a href="/web">Read on the web</a></td></tr><tr><td>${each(day, (s) => `<table width="100%" class="el-item"><tr><td class="content" style="padding:0 15px"><p><span style="font-weight:600"><a href="${s.url}" style="color:#36a">${s.title}</a></span> — Word from the <a href="/w${s.index}">${s.subject}</a>.</p><p style="color:#999">Desk</p></td></tr></table>`)}</td></tr><tr><td><a href="/leave">Unsubscribe</a></td></tr></table>`,
  },
  'music chart': {
    truth: '.chart-row h3',
    on: (day) =>
      framed(
        `<div class="chart-results">${each(day, (s) => `<div class="chart-row"><ul class="o-row"><li class="rank"><span>${s.index + 1}</span></li><li class="details"><h3 id="title-of-a-story" class="c-title ${s.index ? 'u-font-16' : 'u-font-23 u-bold'}">${s.title}</h3><span class="c-label">${s.subject}</span></li></ul></div>`)}</div><div class="stories"><h3 id="title-of-a-story" class="c-title">News</h3></div>`,
      ),
  },
  'staff directory': {
    truth: '.people .person .name',
    on: (day) =>
      framed(
        `<div class="people">${[...'ABC'].map((letter, group) => `<h2 id="${letter}">${letter}</h2>${each(day + group, (s) => `<div class="person vcard"><span class="name fn">${letter}. ${s.subject}</span><span class="role">Pilot</span>${s.index % 2 ? '' : `<a class="email" href="mailto:p${s.id}@site.test">Mail</a>`}</div>`, 2 + group)}<p class="top"><a href="#top">Top</a></p>`).join('')}</div>`,
      ),
  },
  'downloads by release': {
    truth: '.download-list .release-number a',
    on: (day) =>
      framed(
        `<div class="active-releases"><ol class="list-row-container menu">${each(day, (s) => `<li><span class="release-version">3.${s.index}</span><span class="release-pep"><a href="/pep/${s.index}">Schedule</a></span></li>`, 3)}</ol></div><div class="download-list"><div class="list-row-headings"><span class="release-number">Version</span></div><ol class="list-row-container menu">${each(day, (s) => `<li><span class="release-number"><a href="/release/${s.id}/">Harbour 3.${s.id}</a></span><span class="release-download"><a href="/release/${s.id}/">Download</a></span></li>`)}</ol></div>`,
      ),
  },
};
