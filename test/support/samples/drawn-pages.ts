const MENU = `<header><nav>${['Home', 'Berths', 'Tides', 'Contact'].map((name) => `<a href="/${name}">${name}</a>`).join(' ')}</nav></header>`;
export const STORY = `<p>${'The harbour office is open from dawn until dusk, and takes no cash. '.repeat(8)}</p>`;

/** A page with a static menu and footer around `middle`, and a script. */
export const framed = (middle: string, script = '') =>
  `<!doctype html><title>Harbour</title>${MENU}<main><h1>Harbour</h1>${middle}</main><footer>Harbour Trust</footer>${script && `<script>${script}</script>`}`;

/** Fills `#slot` with what `path` answers. */
export const fill = (path: string, failure = 'Could not load the berths.') =>
  `fetch('${path}').then((reply) => reply.ok ? reply.text() : Promise.reject()).then((text) => slot.textContent = text, () => slot.textContent = '${failure}');`;

/** A cookie banner, a postcode form with a list, and "Load more". `answer` ends the last line. */
export const shop = (answer: string) =>
  framed(
    `<div id="consent" role="dialog" style="position:fixed;inset:auto 0 0 0;background:#eee;padding:1em">We use cookies. <button id="accept">Accept</button></div>
    <form id="finder"><label>Postcode <input name="postcode"></label> <label>Boat <select name="boat"><option>Dinghy<option value="y">Yacht</select></label></form>
    <ul id="berths"></ul><button class="more" hidden>Load more</button>`,
    `if (localStorage.accepted) consent.remove(); else accept.onclick = () => { localStorage.accepted = 1; consent.remove(); };
    const more = document.querySelector('.more');
    const add = (text) => setTimeout(() => { berths.append(Object.assign(document.createElement('li'), { textContent: text })); more.hidden = false; }, 100);
    finder.onsubmit = (event) => { event.preventDefault(); add(finder.boat.selectedOptions[0].text + ' berths near ' + finder.postcode.value); };
    more.onclick = () => add('Berth nine is ${answer}');`,
  );

/** Serves a sign-in form at `path`, and behind it what `account.text` says. It counts the tries. */
export function serveSignIn(site, path: string) {
  const account = { password: 'sesame & salt', text: 'Your balance is 40 pounds', tries: 0 };
  const form = (note = '') =>
    framed(
      `${note}<form method="post"><label>Name <input name="user"></label> <label>Password <input id="f2" name="key" type="password"></label> <button>Sign in</button></form>`,
    );
  site.routes[path] = async (request, response) => {
    response.setHeader('content-type', 'text/html');
    if (request.method !== 'POST') return response.end(form());
    account.tries++;
    const key = new URLSearchParams(Buffer.concat(await request.toArray()).toString()).get('key');
    const echo = `<input type="hidden" value="${key.replace('&', '&amp;')}">`;
    response.end(key === account.password ? framed(`<p>${account.text}</p>${STORY}${echo}`) : form('<p>Nope.</p>'));
  };
  return account;
}
