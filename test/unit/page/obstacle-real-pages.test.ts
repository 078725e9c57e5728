import { expect, test } from 'vitest';
import { findObstacle } from '../../../shared/obstacles/find-obstacle.ts';

// Short imitations of what common software sends, and of ordinary pages that resemble it.
const URL = 'https://pier.test/news';
const snapshot = (html, url = URL) => ({ bytes: new TextEncoder().encode(html), url, contentType: 'text/html' });
const STORY = 'The ferry leaves at nine and returns before dusk. ';
const NEWS = `<title>Pier news</title><h1>Pier news</h1><p>${STORY.repeat(6)}`;
const judge = (html, previous = NEWS, url = URL) =>
  findObstacle(snapshot(html, url), { requestedUrl: URL, previous: previous ? snapshot(previous) : undefined })?.code;

const FORM = '<form><label>Name <input name=u></label><input type=password><button>Sign in</button></form>';
const TERMS = 'Use of this system is monitored, and limited to authorised staff. ';
const BOXED = `<title>Pier</title><aside>${FORM}</aside>`;

test.for([
  [
    'a protected post',
    `<h1>Protected: News</h1><form><p>This content is password protected.<input type=password></form>`,
  ],
  [
    'a forum, which has a login box anyway',
    `${BOXED}<p>The board requires you to be registered and logged in to view this forum.${FORM}`,
    BOXED + NEWS,
  ],
  ['a form in place of a page with a login box', `${BOXED}<h1>Members</h1>${FORM}`, BOXED + NEWS],
  [
    'a wiki',
    '<title>Login required - Pier wiki</title><h1>Login required</h1><p>Please <a href=x>log in</a> to view other pages.',
  ],
  ['a demand with a link in it', '<h1>Pier</h1><p>You must be <a href=/login>logged in</a> to view this page.'],
  ['a plea with a link in it', '<h1>Pier</h1><p>Please <a href=/login>sign in</a> to continue.'],
  ['a members’ plug-in', '<h1>News</h1><p>This content is for members only. Please <a href=/login>log in</a>.'],
  ['single sign-on', '<title>Pier</title><h1>Sign in to Pier</h1><a href=/sso>Continue with SSO</a>'],
  [
    'a link by mail',
    '<title>Pier</title><h1>Log in</h1><form><input type=email><button>Send me a link</button></form>',
  ],
  [
    'a SAML hand-over',
    '<body onload="document.forms[0].submit()"><form method=post><input type=hidden name=SAMLRequest value=x></form>',
  ],
  [
    'a refresh to the login',
    '<meta http-equiv=refresh content="0; url=/login?next=news"><p>Redirecting to <a href=/login>login</a>',
  ],
  ['a form above long terms', `<title>Sign in</title><h1>Sign in</h1>${FORM}<p>${TERMS.repeat(60)}`],
  ['a form that a script reveals', `<title>Pier</title><h1>Sign in</h1><div style="display:none">${FORM}</div>`],
  [
    'a form that opts out of autofill',
    '<h1>Welcome back</h1><form><input name=u><input type=password autocomplete=new-password><button>Log in</button></form>',
  ],
  [
    'a form beside one to register',
    `<title>My account</title><h1>My account</h1><h2>Login</h2>${FORM}<h2>Register</h2>${FORM}`,
  ],
])('%s is a login wall', ([, html, previous]) => {
  expect(judge(html, previous)).toBe('signed-out');
});

test.for([
  [
    'challenge',
    `<title>Attention Required! | Cloudflare</title><div id="cf-error-details"><h1>Sorry, you have been blocked</h1><p>${TERMS.repeat(10)}`,
  ],
  ['challenge', '<title>Sucuri WebSite Firewall - Access Denied</title><h1>Access Denied</h1><p>Block ID: 12'],
  [
    'challenge',
    '<iframe src="/_Incapsula_Resource?CWUDNSAI=9">Request unsuccessful. Incapsula incident ID: 1</iframe>',
  ],
  [
    'challenge',
    '<title>Amazon.com</title><h4>Enter the characters you see below</h4><form action=/errors/validateCaptcha><input></form>',
  ],
  ['challenge', '<title>Pier</title><h1>Are you a robot?</h1><form><div class=g-recaptcha></div></form>'],
  [
    'challenge',
    '<title>Pier</title><p>Please complete the security check to access pier.test<div class=h-captcha></div>',
  ],
  [
    'challenge',
    '<title>Pier</title><form><div class=cf-turnstile data-sitekey=x></div><button>Continue</button></form>',
  ],
  ['challenge', '<title>Checking your browser...</title><p>This takes a few seconds.'],
  ['challenge', '<title>Radware Bot Manager Captcha</title><p>We apologize for the inconvenience'],
  [
    'error-page',
    '<title>Maintenance</title><h1>Briefly unavailable for scheduled maintenance. Check back in a minute.</h1>',
  ],
  ['error-page', '<title>Pier</title><h1>Service Unavailable</h1><p>Try again later.'],
  ['error-page', '<title>Page not found – Pier</title><h1>Oops!</h1>'],
  ['error-page', '<title>WordPress › Error</title><p>There has been a critical error on this website.'],
  ['error-page', '<title>Pier</title><h1>Too Many Requests</h1>'],
  ['error-page', '<title>Pier</title><h1>We’re down for maintenance</h1><p>Back soon.'],
])('%s: %s', ([code, html]) => {
  expect(judge(html)).toBe(code);
});

test.for([
  ['a price behind a login', '<h1>Dinghy</h1><p>In stock: 3<p>Sign in to see your price'],
  ['a guest’s greeting', '<p>You are not logged in.<h1>Tea</h1><p>3.50 a pot'],
  [
    'a list of links under a greeting',
    `<p>You are not logged in.<ul>${'<li><a href=x>Ferry times for the spring</a>'.repeat(20)}</ul>`,
  ],
  [
    'a list of links above a login box',
    `<h1>Notices</h1><ul>${'<li><a href=x>Ferry times for the spring</a>'.repeat(20)}</ul>${FORM}`,
  ],
  ['a short page above a login box', `<title>Pier</title><h1>Opening hours</h1><p>Monday 9 to 5</p>${FORM}`],
  [
    'a status page about logins',
    '<title>Status - Login</title><h1>Status</h1><p>All systems work.',
    '<title>Status - Login</title><h1>Status</h1><p>Slow.',
  ],
  ['a headline', `<title>Passkey login</title><h1>Passkey login</h1><p>${STORY.repeat(4)}`],
  [
    'a contact form',
    '<h1>Contact</h1><p>Call 555<form><input><textarea></textarea><div class=g-recaptcha></div></form>',
  ],
  ['a status page in maintenance', '<title>Status</title><h1>Status</h1><p>The API is down for maintenance.'],
  ['a maintenance schedule', '<title>Maintenance</title><h1>Scheduled maintenance</h1><p>Tuesday at 9'],
])('%s is content', ([, html, previous]) => {
  expect(judge(html, previous ?? '')).toBeUndefined();
  expect(judge(html, previous ?? html.replace(/\d/, '7'))).toBeUndefined();
});

test('a long page with a login box may become a short one', () => {
  expect(judge(`${BOXED}<h1>Jobs</h1><p>No vacancies.`, `${BOXED}<h1>Jobs</h1><p>${STORY.repeat(99)}`)).toBeUndefined();
});
