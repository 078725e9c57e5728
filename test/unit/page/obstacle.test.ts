import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findObstacle } from '../../../shared/obstacles/find-obstacle.ts';

const URL = 'https://pier.test/news';
const snapshot = (html, url = URL, contentType = 'text/html') => ({
  bytes: new TextEncoder().encode(html),
  url,
  contentType,
});
const judge = (html, { url = URL, requestedUrl = URL, previous = '', contentType = 'text/html' } = {}) =>
  findObstacle(snapshot(html, url, contentType), { requestedUrl, previous: previous ? snapshot(previous) : undefined })
    ?.code;

const FORM = '<form><label>Name <input name=u></label><input type=password><button>Sign in</button></form>';
const STORY = 'The ferry leaves at nine and returns before dusk. ';
const FOOTER = `<footer>${STORY.repeat(100)}</footer>`;

test.for([
  ['a bare form', FORM],
  ['a form under a heading, above a long footer', `<title>Pier</title><h1>Log in</h1>${FORM}${FOOTER}`],
  ['a form in another language', `<h1>Tervetuloa</h1>${FORM}<a href=x>Unohditko salasanasi?</a>`],
  ['a form whose heading is in its own header', `<main><div class="card-header"><h2>Sign in</h2></div>${FORM}</main>`],
  ['a form under the site’s name, with a sentence', `<h1>Pier</h1><h2>Sign in</h2><p>${STORY.repeat(2)}${FORM}`],
  ['a form above an offer to register', `<h1>Sign in</h1>${FORM}<h2>New here?</h2><p>Create an account.`],
  ['a first step without a password', '<title>Sign in · Pier</title><form><input type=email></form>'],
  [
    'a wordy form in place of the content',
    `<h1>Welcome</h1><p>${STORY.repeat(12)}${FORM}`,
    { previous: '<p>Tea 3.50' },
  ],
  ['a demand', '<p>You must be logged in to view this page.'],
  ['an expired session', '<h1>Pier</h1><p>Your session has expired.'],
  ['a redirect to a login', '<div id=app></div>', { url: 'https://id.test/oauth2/authorize?next=news' }],
  ['a login box that came as the content went', `<header>${FORM}</header><p>Guests`, { previous: STORY.repeat(9) }],
])('%s is a login wall', ([, html, circumstances]) => {
  expect(judge(html, circumstances)).toBe('signed-out');
});

test.for([
  ['challenge', '<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>'],
  ['challenge', '<title>pier.test</title><h2>Verify you are human by completing the action below.</h2>'],
  ['challenge', '<p>Our systems have detected unusual traffic from your computer network.'],
  ['empty-page', ' \r\n'],
  ['empty-page', '<title>App</title><noscript>Please enable JavaScript</noscript><div id=root>Loading…</div>'],
  ['error-page', '<title>502 Bad Gateway</title><h1>502 Bad Gateway</h1>nginx'],
])('%s: %j', ([code, html]) => {
  expect(judge(html)).toBe(code);
});

test.for([
  ['a login box in the header', `<header>${FORM}</header><p>Tea 3.50`],
  ['a login box in a bar', `<div class="site-header">${FORM}</div><p>Tea 3.50`],
  ['a login box above the news', `${FORM}<h1>News</h1><p>Tea 3.50`],
  ['a login box with a heading above the news', `<h3>Login</h3>${FORM}<h1>News</h1><p>${STORY.repeat(3)}`],
  ['a login box below the news', `<h1>News</h1><p>${STORY.repeat(2)}</p><h3>Login</h3>${FORM}`],
  ['a hidden login box', `<p>Tea 3.50<div style="display: none">${FORM}</div>`],
  ['a login box that was there before', `<p>Shut${FORM}`, { previous: `<p>Open${FORM}` }],
  ['a new login box beside the same content', `<aside>${FORM}</aside><p>${STORY}`, { previous: STORY }],
  ['the login page, when asked for', FORM, { url: 'https://pier.test/login', requestedUrl: 'https://pier.test/login' }],
  ['a form to change a password', '<h1>Account</h1><form><input type=password><input type=password></form>'],
  ['an invitation to comment', '<h1>Tea</h1><p>3.50 <a href=/login>Log in to comment</a>'],
  ['a notice about signing in', '<title>Status</title><h1>Login</h1><p>All systems work.'],
  ['an article on challenges', `<title>Just a moment</title><p>Verify you are human, it says. ${STORY.repeat(20)}`],
  ['a contact form with a captcha', `<p>${STORY.repeat(2)}<form><p>Please confirm you are not a robot<input></form>`],
  ['a page that is one image', '<img src=radar.png>'],
  ['a page that is one digit', '0'],
  ['an empty JSON list', '[]', { contentType: 'application/json' }],
])('%s is content', ([, html, circumstances]) => {
  expect(judge(html, circumstances)).toBeUndefined();
});

test('whatever comes after it, a long text is content', () => {
  const part = fc.oneof(fc.constantFrom(FORM, '<title>Sign in</title>', '<h1>Log in', '</div>', '<!--'), fc.string());
  fc.assert(fc.property(fc.array(part), (parts) => judge(`<p>${STORY.repeat(70)}</p>${parts.join('')}`) === undefined));
});
