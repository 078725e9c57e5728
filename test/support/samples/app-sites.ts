// Small sites that behave as those from today's generators do. Their scripts compute the names of their files.
import { tagged, typed } from '../mirror.ts';

const DOT = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');
const json = (value: unknown) => tagged(JSON.stringify(value), 'application/json');
const script = (source: string) => tagged(source, 'text/javascript');

/** A router that takes over every link, and calls `show` for each path. */
const ROUTER = `addEventListener('popstate', () => show(location.pathname));
  document.addEventListener('click', (event) => {
    const link = event.target.closest('a');
    if (!link) return;
    event.preventDefault();
    history.pushState(null, '', link.href);
    show(link.pathname);
  });`;

export const appData = (text: string, ...links: string[]) => json({ text, links });

/** One shell for every path. Its data comes from `api`, which may be another origin. */
export function singlePageApp(api = '') {
  return {
    '*': tagged(
      '<!doctype html><title>App</title><script type="module" src="/assets/app.js"></script><div id="root"></div>',
    ),
    '/assets/app.js': script(`${ROUTER}
      async function show(path) {
        const { draw } = await import('./' + 'view.js');
        const reply = await fetch('${api}/api' + (path === '/' ? '/home' : path) + '.json');
        if (reply.ok) draw(await reply.json());
        else root.innerHTML = reply.status === 404 ? '<h1>Nichts hier</h1>' : '<p>Could not load the page.</p>';
      }
      document.body.insertAdjacentHTML('beforeend', '<div style="position: fixed; inset: 0; background: white">We use cookies. <button onclick="parentNode.remove()">Agree</button></div>');
      fetch('/seen', { method: 'POST' }).catch(() => {});
      show(location.pathname);`),
    '/assets/view.js': script(`export function draw({ text, links }) {
        root.innerHTML = '<main><p>' + text + '</p><img src="/dot.gif">' + links.map((to) => '<a href="' + to + '">Go ' + to + '</a>').join(' ') + '<div style="height: 2500px"></div><p id="end"></p></main>';
        new IntersectionObserver(([{ isIntersecting, target }]) => {
          if (isIntersecting) target.textContent = 'Seen at the end.';
        }).observe(end);
      }`),
    '/dot.gif': DOT,
    '/api/home.json': appData('Welcome home.', '/guide/install'),
    '/api/guide/install.json': appData('Unpack the parcel.', '/guide/setup'),
    '/api/guide/setup.json': appData('Turn the dial.', '/'),
    '/api/lost.json': (_request, response) => response.writeHead(404).end(),
  };
}

/** Its routes are in the fragment, and a place on a page is in a parameter. */
export function hashApp() {
  return {
    '/': `<!doctype html><div id="app"></div><script>
      const show = async () => app.innerHTML = await (await fetch('texts' + (location.hash.slice(1).split('?')[0].replace(/^.$/, '') || '/home') + '.txt')).text();
      addEventListener('hashchange', show);
      show();</script>`,
    '/texts/home.txt':
      '<h1 id="top">Start here.</h1><a href="#/?at=top">Top</a> <a href="#/guide/use?at=end">Use it</a>',
    '/texts/guide/use.txt': '<p id="end">Hold it level.</p><a href="#/">Back</a>',
  };
}

/**
 * Pages that the server drew, with a router that wipes them on disk. It asks for a page's data only on going there, and
 * its search loads a piece of the index for each word.
 */
export function prerenderedSite(pages: number, { search = true } = {}) {
  const paths = Array.from({ length: pages }, (_, n) => `/docs/page-${n}`);
  const wordOf = (path: string) => `word${path.replace(/\D/g, '')}`;
  const menu = paths.map((path) => `<a href="${path}">Go ${path}</a>`).join(' ');
  const routes = {
    '/assets/app.js': script(`${ROUTER}
      async function show(path) {
        const reply = await fetch('/_data/v7' + (path === '/' ? '/index' : path) + '.json?from=' + location.pathname.length);
        document.querySelector('main').textContent = reply.ok ? 'Routed: ' + (await reply.json()) : 'Lost';
      }
      function hydrate() {
        if (location.protocol === 'file:') document.body.textContent = '404';
        document.querySelector('input').oninput = async ({ target }) => {
          const piece = /^word\\d$/.test(target.value) && (await fetch('/index/' + target.value.slice(4) + '.json'));
          if (piece?.ok) document.querySelector('output').textContent = await piece.json();
        };
      }
      hydrate();`),
  };
  for (const path of ['/', ...paths]) {
    const text = `About ${wordOf(path)} and all that goes with it.`;
    routes[path] = tagged(
      `<!doctype html><title>Docs</title><nav><input type="search"><output></output>${menu}</nav><main>${text}</main><script src="/assets/app.js"></script>`,
    );
    routes[`/_data/v7${path === '/' ? '/index' : path}.json`] = json(text);
    if (search)
      routes[`/index/${wordOf(path).slice(4)}.json`] = typed('application/json', JSON.stringify(`Found on ${path}`));
  }
  return routes;
}
