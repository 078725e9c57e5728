// List pages of different make, written for these tests, with the right items as a selector (model-labelled).

export const SUBJECTS = ['Ferry', 'Harbour', 'Lighthouse', 'Regatta', 'Dredger', 'Pilot', 'Café', 'Shipyard', 'Tide'];
const NEWS = ['reopens after storm', 'wins award', 'plans R&amp;D wing', 'is <em>not</em> for sale', 'turns 100'];

/** One day's stories. Their number, words and addresses differ from day to day. */
export function storiesOn(day: number, length = 7 + day) {
  return Array.from({ length }, (_, index) => {
    const id = 4100 + 37 * day + index;
    const subject = SUBJECTS[id % SUBJECTS.length];
    return {
      index,
      id,
      subject,
      title: `${subject} ${NEWS[id % NEWS.length]}`,
      url: `/story/${id}?ref=a&amp;n=${index}`,
    };
  });
}

export const each = (day: number, write: (story: ReturnType<typeof storiesOn>[0]) => string, length?: number) =>
  storiesOn(day, length).map(write).join('\n');

export const links = (...names: string[]) => names.map((name) => `<li><a href="/${name}">${name}</a></li>`).join('');

export const framed = (content: string) => `<!doctype html><title>Harbour Post</title>
<header><nav><ul>${links('Home', 'Local', 'Sport', 'About')}</ul></nav></header>
${content}
<footer><ul>${links('Contact', 'Privacy')}</ul></footer>`;

export interface ListPage {
  truth: string;
  on(day: number): string;
}

export const LIST_PAGES: Record<string, ListPage> = {
  'plain list between menus': {
    truth: 'main li a',
    on: (day) => framed(`<main><ul>${each(day, (s) => `<li><a href="${s.url}">${s.title}</a></li>`)}</ul></main>`),
  },
  'blog with a sidebar': {
    truth: 'h2.entry-title a',
    on: (day) =>
      framed(
        `<div id="content">${each(
          day,
          (
            s,
          ) => `<article id="post-${s.id}" class="post-${s.id} post type-post category-${s.index % 3 ? 'news' : 'arts'}">
<h2 class="entry-title"><a href="${s.url}" rel="bookmark">${s.title}</a></h2>
<div class="entry-meta"><time>2031-03-1${s.index}</time> by <a class="author" href="/by/${s.index}">Desk ${s.index}</a></div>
${s.index === 2 ? '' : `<p>What the ${s.subject} means for the town, and why it took so long.</p>`}</article>`,
        )}</div><aside><h2 class="widget-title"><a href="/archive">Archive</a></h2></aside>`,
      ),
  },
  'two table rows an item': {
    truth: '.titleline > a',
    on: (day) => `<center><table><tr><td><table><tr><td><span class="pagetop"><a href="new">new</a></span></table>
<tr><td><table>${each(
      day,
      (s) => `<tr class='athing' id='${s.id}'><td class="title"><span class="rank">${s.index}.</span></td>
<td class="title"><span class="titleline"><a href="${s.url}">${s.title}</a><span class="sitebit"> (<a href="from">site.test</a>)</span></span></td></tr>
<tr><td></td><td class="subtext"><span class="subline"><span class="score">${s.id % 90} points</span> <a href="item?${s.id}">discuss</a></span></td></tr><tr class="spacer"></tr>`,
    )}<tr><td></td><td class="title"><a href="?p=2" class="morelink">More</a></td></tr></table></table></center>`,
  },
  'capitals, no quotes and no end tags': {
    truth: 'td[width="80%"] li a',
    on: (day) => `<HTML><BODY><TABLE><TR><TD WIDTH=20%><UL><LI><A HREF=a.html>Home</A><LI><A HREF=b.html>Mail</A></UL>
<TD WIDTH=80%><UL>${each(day, (s) => `<LI><FONT SIZE=2>${s.index % 3 ? '' : '<B>'}<A HREF=${s.id}.html>${s.title}</A>${s.index % 3 ? '' : '</B>'}</FONT> - by the ${s.subject}`)}</UL></TABLE>`,
  },
  'cards with generated classes': {
    truth: 'main h3',
    on: (day) =>
      framed(
        `<main class="css-1x${day}k9q2"><div class="sc-bdVaJa kXyZa${'bcd'[day]}">${each(
          day,
          (s) =>
            `<div class="css-9f${day}a3k"><a class="css-q${day}7zt1" href="${s.url}"><img src="/${s.id}.jpg" alt=""><h3 class="css-l${day}0m4x">${s.title}</h3><span class="css-77${day}bq">${s.index} min</span></a></div>`,
        )}</div></main><div><h3 class="css-l${day}0m4x">Newsletter</h3></div>`,
      ),
  },
  'CSS modules': {
    truth: 'section a[class^=Teaser_link]',
    on: (day) =>
      framed(
        `<section>${each(day, (s) => `<div class="Teaser_root__a${day}Xk2"><a href="/t/${s.subject}" class="Teaser_topic__Q${day}w_e">${s.subject}</a><a href="${s.url}" class="Teaser_link__Z${day}p-9">${s.title}</a></div>`)}</section>`,
      ),
  },
  'second column of a striped table': {
    truth: 'tbody td:nth-child(2) a',
    on: (day) =>
      framed(
        `<table><thead><tr><th>Area</th><th>Notice</th><th>Fee</th></tr></thead><tbody>${each(day, (s) => `<tr class="${s.index % 2 ? 'odd' : 'even'}"><td><a href="/area/${s.index}">${s.subject}</a></td><td><a href="${s.url}">${s.title}</a></td><td>£${s.index}.50</td></tr>`)}</tbody></table>`,
      ),
  },
  'definition list': {
    truth: 'dt a',
    on: (day) =>
      framed(
        `<dl>${each(day, (s) => `<dt><a href="${s.url}">${s.title}</a></dt><dd>About the <a href="/w">${s.subject}</a></dd>`)}</dl>`,
      ),
  },
  'grid in rows, with adverts': {
    truth: '.card:not(.sponsored) .card-title a',
    on: (day) =>
      framed(
        `<div class="container">${[0, 1, 2].map((row) => `<div class="row">${each(day + row, (s) => `<div class="col-md-4"><div class="card${s.index === row + 2 ? ' sponsored' : ''}"><a href="${s.url}"><img src="/${s.id}.png"></a><div class="card-body"><h5 class="card-title"><a href="${s.url}">${s.title}</a></h5><span class="price">$${s.id}</span></div></div></div>`, 3)}</div>`).join('')}</div>`,
      ),
  },
  'headings and paragraphs side by side': {
    truth: '#log h3',
    on: (day) =>
      framed(
        `<div id="log">${each(day, (s) => `<p class="when">Day ${s.id}</p><h3>${s.title}</h3><p>Of the ${s.subject}. <a href="${s.url}">Read more</a></p>`)}</div><div id="side"><h3>Links</h3></div>`,
      ),
  },
  'lines parted by breaks': {
    truth: 'div.files a',
    on: (day) =>
      framed(
        `<p><a href="/">Up</a></p><div class="files">${each(day, (s) => `<a href='${s.id}.zip'>${s.subject}-${s.id}.zip</a> ${s.index + 1} MB<br>`)}</div>`,
      ),
  },
  'grouped by day': {
    truth: '.day li > a:first-child',
    on: (day) =>
      framed(
        `<main>${[0, 1, 2].map((group) => `<section class="day"><h2>March ${group + day}</h2><ul>${each(day + group, (s) => `<li><a href="${s.url}">${s.title}</a> <a href="${s.url}#c">${s.index} comments</a></li>`, 3 + group)}</ul></section>`).join('')}</main>`,
      ),
  },
};
