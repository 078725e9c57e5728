import { expect, test } from 'vitest';
import { findObstacle } from '../../../shared/obstacles/find-obstacle.ts';
import { snapshot } from '../../support/compare.ts';

// Pages in languages whose words no rule knows, so that only their build and their headers can tell.
const URL = 'https://pier.test/uutiset';
const NEWS = `<title>Uutiset</title><h1>Uutiset</h1><p>${'Lautta lähtee yhdeksältä ja palaa ennen iltaa. '.repeat(6)}`;
const TERMS = `<p>${'Järjestelmän käyttöä valvotaan. '.repeat(30)}`;
const FORM = '<form><input name=u><input type=password><button>Jatka</button></form>';

function judge(html: string, { url = URL, previous = NEWS, headers = {} } = {}) {
  return findObstacle(snapshot(html, 'text/html', url), {
    requestedUrl: URL,
    previous: previous ? snapshot(previous) : undefined,
    header: (name) => headers[name],
  })?.code;
}

test.for([
  [
    'signed-out',
    'a redirect that keeps the way back',
    TERMS + FORM,
    { url: 'https://pier.test/tili?paluu=%2Fuutiset', previous: '' },
  ],
  [
    'signed-out',
    'a first step that asks for the user',
    '<title>Tili</title><h1>Tervetuloa</h1><input autocomplete=username>',
  ],
  [
    'signed-out',
    'a sentence with a link to the login',
    '<title>Ei oikeuksia</title><p>Vain jäsenille. <a href=/login>Kirjaudu</a>',
  ],
  ['signed-out', 'a refresh in a header', '<p>Hetki', { headers: { refresh: '0; url=/login' } }],
  [
    'challenge',
    'a lone captcha',
    '<title>Tarkistus</title><p>Vahvista, että olet ihminen.<div class="h-captcha"></div>',
  ],
  ['challenge', 'a redirect to a captcha', '<p>Подтвердите<input>', { url: 'https://pier.test/showcaptcha?cc=1' }],
  ['challenge', "a guard's header", '<p>Hetki', { headers: { 'x-vercel-mitigated': 'challenge' } }],
  ['error-page', 'a status in the title', '<title>404 – Sivua ei löydy</title><p>Tarkista osoite.'],
  ['error-page', 'a status beside the usual heading', '<title>Uutiset: virhe 404</title><h1>Uutiset</h1><p>Ei löydy.'],
  [
    undefined,
    'a redirect to a page with a login box',
    `<aside>${FORM}</aside>${NEWS}`,
    { url: 'https://pier.test/uusi?from=/uutiset' },
  ],
  [
    undefined,
    'an emptied list with a link to the login',
    '<title>Uutiset</title><p>Tyhjä. <a href=/login>Kirjaudu</a>',
  ],
  [
    undefined,
    'a new short page with a login in its menu',
    '<title>Kiinni</title><nav><a href=/login>Kirjaudu</a></nav><p>Suljettu.',
    { previous: '<title>Auki</title><p>Tervetuloa.' },
  ],
  [undefined, 'a captcha beside the same content', `${NEWS}<div class="g-recaptcha"></div>`],
  [undefined, 'a new form with a captcha', '<p>Haku on auki.<form><input><div class="g-recaptcha"></div></form>'],
  [
    undefined,
    'a number in a headline',
    '<title>Pier</title><h1>500 paikkaa jäljellä</h1>',
    { previous: '<title>Pier</title><h1>Loppuunmyyty</h1>' },
  ],
  [
    undefined,
    'the next number of a comic',
    '<title>404 – Kuu</title><img src=a.png>',
    { previous: '<title>403 – Meri</title><p>Aalto' },
  ],
])('%s: %s', ([code, , html, circumstances]) => {
  expect(judge(html, circumstances)).toBe(code);
});
