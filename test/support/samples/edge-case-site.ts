import { brotliCompressSync, gzipSync } from 'node:zlib';
import { linksTo, redirect, typed } from '../mirror.ts';
import { startSite } from '../servers/site.ts';

export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
  'base64',
);
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"';
const GREEN = 'p { color: rgb(0, 128, 0) }';
const page = (head: string, body = '') => `<!doctype html><meta charset="utf-8">${head}<p>Text</p>${body}`;
const bytes = (text: string) => Buffer.from(text, 'latin1');

/** A site where each page has one difficulty. Any picture below /img/ exists. */
export async function startEdgeCaseSite() {
  const cdn = await startSite({
    '/lib.css': '@import "deep/more.css";',
    '/deep/more.css': `${GREEN} p { background: url(../tile) }`,
    '/tile': typed('image/png', PNG),
    '/lib.js': 'document.title = "ran"',
    '/widget': page('', '<img src="tile">'),
  });
  let flaky = 0;
  let busy = 0;
  let cutOff = 0;

  const pages = {
    base: page('<base href="/img/elsewhere/" target="_self">', '<img src="a.png"><a href="/site/names/Case">on</a>'),
    srcset: page(
      '',
      '<img srcset="/img/a,b.png 1x,/img/c.png 2x" src=/img/d.png><picture><source srcset="/img/e.png"><img></picture>',
    ),
    markup: page(
      '',
      `<IMG SRC = '/img/upper.png'><img src="\n /img/space d.png "><img src=/img/bare.png?a=1&amp;b=2&copy=3>
      <img src="\\img\\back.png"><img src="/img/caf&eacute;.png"><img src="/img/it's (1).png"><img src="/img/100%25%23.png">
      <!-- <img src="/never/comment.png"> --><textarea><img src="/never/textarea.png"></textarea>
      <script>var s = '<img src="/never/script.png">'</script><svg><title/></svg><img src="/img/after-svg.png">`,
    ),
    legacy: page(
      '',
      '<table background="/img/table.png"><td>x</table><input type=image src=/img/input.png><object data="/img/object.png"></object>',
    ),
    media: page('', '<video poster="/img/poster.png" preload=none><source src="/clip"></video>'),
    css: page('<link rel="Stylesheet" href="/style.php?v=1&amp;t=2">', '<b>x</b><i>x</i><u>x</u>'),
    inline: page(
      `<style>@import url( '/green.css' ) screen; b { background: URL(/img/el\\ em.png) }</style>`,
      '<b>x</b><i style="background:url(&quot;/img/attr.png?a&amp;b&quot;)">x</i>',
    ),
    cdn: page(
      `<link rel=stylesheet href="${cdn.url('/lib.css').slice(5)}" crossorigin integrity="sha256-AAAA">
      <script src="${cdn.url('/lib.js')}" crossorigin="anonymous"></script>`,
      `<iframe src="${cdn.url('/widget')}"></iframe>`,
    ),
    policy: page(
      `<meta http-equiv="Content-Security-Policy" content="default-src http://127.0.0.1:*"><link rel=stylesheet href=/green.css>`,
      '<img src=/img/policy.png>',
    ),
    lazy: page(
      '',
      `<img data-src="/img/lazy.png"><img data-srcset="/img/lazy2.png 1x"><b data-bg="/img/lazy3.png" data-src="not a file">x</b>
      <script>const [a, b] = document.images; a.src = a.dataset.src; b.srcset = b.dataset.srcset;
      const c = document.querySelector('b'); c.style.background = 'url(' + c.dataset.bg + ')'</script>`,
    ),
    frames:
      '<frameset cols="*,*"><frame src="/outside/frame"><frame src="media"><noframes><a href="noframes">x</a></noframes></frameset>',
    srcdoc: page('', '<iframe srcdoc="<img src=&quot;/img/srcdoc.png?a&amp;amp;b&quot;>"></iframe>'),
    svg: page('', `<object data="/drawing"></object>${SVG}><image xlink:href="/img/inline-svg.png"/></svg>`),
    sprite: page('', '<b id="star">x</b><svg width=20 height=20><use href="/sprite.svg#star"/></svg>'),
    mask: page('<link rel=stylesheet href="/mask.css">'),
    refresh: page(`<meta http-equiv=refresh content="0;URL='/outside/landing?x=1'">`),
    latin: typed('text/html; charset=iso-8859-1', bytes('<p>caf\xe9 \x80</p><img src="/img/\xe9.png?\xe9">')),
    liar: typed('text/html; charset=utf-8', '<meta charset="koi8-r"><p>café €</p>'),
    declared: typed(
      'text/html',
      bytes('<meta charset="shift_jis"><p>\x95\x5c\x8e\xa6</p><img src="/img/\x95\x5c.png">'),
    ),
    wide: typed('text/html', Buffer.from('\ufeff<p>café €</p><img src="/img/wide.png">', 'utf16le')),
    inherits: '<script src="/accent.js"></script><p>plain</p>',
    xhtml: typed(
      'application/xhtml+xml',
      '<html xmlns="http://www.w3.org/1999/xhtml"><head><script src="/accent.js"/></head><body><p>x</p><img src="/img/x.png?a&amp;b"/></body></html>',
    ),
    packed: typed('text/html', brotliCompressSync(page('<link rel=stylesheet href=/packed.css>')), {
      'content-encoding': 'br',
    }),
    mistyped: page(
      '',
      '<img src="/picture.php"><img src="/untyped"><script src="/script.php"></script><a href="data">x</a>',
    ),
    guarded: page('', '<img src="/by-cookie"><img src="/by-referer"><img src="/moved-picture">'),
    unsteady: page('', '<img src="/flaky"><img src="/busy"><img src="/cut-off">'),
    links: page(
      '',
      linksTo(
        'moved#part',
        'folder',
        '../outside/page?a=1#top',
        'gone#top',
        'cart;jsessionid=A1B2?PHPSESSID=abc123',
        'cart?PHPSESSID=def456',
        'download?id=7',
        'mailto:a@example.org',
      ).concat('<form action="search" method=post></form>'),
    ),
    bundle: page(`<script>order = []; addEventListener('DOMContentLoaded', () => order.push('ready'))</script>
      <script type=importmap>{"imports":{"parts/":"/js/parts/"}}</script><script type=module crossorigin src="/js/entry.js"></script>
      <script type=module>import { b } from "parts/one.js"; order.push('inline ' + b)</script>`),
    modules: page(
      '<script type=importmap>{"imports":{"lib":"/js/lib"}}</script><script type=module>import "/js/main.mjs?v=2"</script>',
    ),
  };
  const names = [
    'Case',
    'case',
    'q?x=1',
    'q?x=2',
    'q?X=1',
    'q',
    'q/',
    'q/deeper',
    'a.html',
    'a.html/b',
    'a',
    'con',
    'aux.html',
    'nul/x',
    'a:b*c|d',
    'dot.',
    '%2E%2E%2Fup',
    '..%5Cup',
    '.hidden',
    'x'.repeat(300),
    `${'x'.repeat(300)}y`,
    'caf%C3%A9',
    'cafe%CC%81',
    'caf%E9',
    '%F0%9F%8C%8A',
    'photo.jpg',
    'dir/',
    'dir/index.html',
    '//twice',
    Array.from({ length: 30 }, (_, n) => `folder-${n}`).join('/'),
  ];

  const site = await startSite({
    '/': redirect('/site/', 301),
    '/site/': typed(
      'text/html',
      page('<title>Awkward</title>', linksTo(...Object.keys(pages), ...names.map((name) => `names/${name}`))),
      { 'set-cookie': 'seen=1; Path=/' },
    ),
    ...Object.fromEntries(Object.entries(pages).map(([name, route]) => [`/site/${name}`, route])),
    '/site/noframes': page(''),
    '/site/moved': redirect('/site/legacy', 301),
    '/site/folder': redirect('/site/folder/', 301),
    '/site/folder/': page('', '<img src="../../img/up.png">'),
    '/site/cart;jsessionid=A1B2': page(''),
    '/site/download': typed('application/pdf', '%PDF', {
      'content-disposition': 'attachment; filename="../Annual report.pdf"',
    }),
    '/outside/frame': page('', '<img src="/img/framed.png">'),
    '/outside/landing': page('<title>Landed</title>'),
    '/picture.php': typed('text/html; charset=UTF-8', PNG),
    '/untyped': typed('', PNG),
    '/script.php': typed('text/html; charset=UTF-8', 'window.tag = "<img src=/never/tag.png>"'),
    '/site/data': typed('application/octet-stream', 'data'),
    '/clip': typed('video/mp4', 'clip'),
    '/green.css': GREEN,
    '/packed.css': typed('text/css', gzipSync(GREEN), { 'content-encoding': 'gzip' }),
    '/style.php': typed(
      'text/css',
      `@import "/green.css"; @namespace svg url(/never/namespace); /* url(/never/comment.png) */
      @font-face { font-family: F; src: url(/font?#iefix) format("woff2") } u { font-family: F; content: "url(/never/string.png)" }
      b { background: image-set("/img/set.png" 1x type("image/png")) } i { background: url("/img/a)b.png"); filter: url(#blur) }`,
    ),
    '/font': typed('font/woff2', 'font'),
    '/mask.css': 'p { mask-image: url("/img/mask.png") }',
    '/drawing': typed(
      'image/svg+xml',
      `${SVG}><style>rect { fill: url(#g); cursor: url(/img/c.png?a&amp;b), auto }</style><image href="/img/drawn.png"/></svg>`,
    ),
    '/sprite.svg': `${SVG}><symbol id="unused"><path d="M0 0"/></symbol><symbol id="star"><rect width="12" height="12"/></symbol></svg>`,
    '/accent.js': typed('text/javascript', 'window.accent = "é"'),
    '/js/main.mjs': typed(
      'text/javascript',
      'import a from "lib"; import { b } from "/js/sub/b"; document.title = a + b + (await import("./late.js")).c',
    ),
    '/js/lib': typed('application/javascript', 'export default "a"'),
    '/js/sub/b': typed('text/javascript', 'export { b } from "../b.js"'),
    '/js/entry.js': typed(
      'text/javascript',
      'order.push("entry é"); window.picture = new URL("/img/meta.png", import.meta.url).href',
    ),
    '/js/parts/one.js': typed('text/javascript', 'export { b } from "../b.js"'),
    '/js/b.js': 'import data from "./data.json" with { type: "json" }; export const { b } = data',
    '/js/data.json': '{ "b": "b" }',
    '/js/late.js': 'export const c = "c"',
    '/by-cookie': (request, response) =>
      request.headers.cookie === 'seen=1' ? picture(response) : response.writeHead(403).end(),
    '/by-referer': (request, response) => (request.headers.referer ? picture(response) : response.writeHead(403).end()),
    '/moved-picture': redirect(cdn.url('/tile')),
    '/flaky': (request, response) => (flaky++ < 2 ? request.socket.destroy() : picture(response)),
    '/busy': (_request, response) =>
      busy++ < 2 ? response.writeHead(busy === 1 ? 429 : 503).end() : picture(response),
    '/cut-off': (request, response) => {
      if (cutOff++ > 0) return picture(response);
      response
        .writeHead(200, { 'content-length': PNG.length })
        .write(PNG.subarray(0, 20), () => request.socket.destroy());
    },
    '*': (request, response) => {
      if (request.url.startsWith('/img/')) return picture(response);
      if (!request.url.startsWith('/site/names/')) return response.writeHead(404).end();
      typed('text/html', page(`<title>${request.url}</title>`, '<img src="/img/named.png">'))(request, response);
    },
  });
  return { site, pages: Object.keys(pages), names, stop: () => Promise.all([site.stop(), cdn.stop()]) };
}

function picture(response) {
  response.writeHead(200, { 'content-type': 'image/png' }).end(PNG);
}
