import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isSameSite, parseWebUrl } from '../../../shared/net/address.ts';
import { formatDuration, parseDuration } from '../../../shared/text/duration.ts';
import { count, parseBytes } from '../../../shared/text/format.ts';
import { messageOf } from '../../../shared/trouble.ts';

test('a duration reads back as it was written', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 10 ** 8 }), (s) => parseDuration(formatDuration(s * 1000)) === s * 1000),
  );
});

test.each([
  ['30m', 1_800_000],
  [' 1.5 Hours ', 5_400_000],
  ['1h30m', 5_400_000],
])('%s is a duration', (text, ms) => expect(parseDuration(text)).toBe(ms));

test.each(['30', '0m', '5 parsecs', '-1h', '1,5h', ''])('"%s" is refused as a duration', (text) => {
  expect(() => parseDuration(text)).toThrow('not a length of time');
});

test('sizes take any prefix, with or without its B', () => {
  expect(['500', '2k', '1.5 MB', '1GiB'].map(parseBytes)).toEqual([500, 2048, 1.5 * 2 ** 20, 2 ** 30]);
  expect(() => parseBytes('5 kilos')).toThrow('not a size');
});

test('counts are grouped in thousands', () => {
  expect([count(1, 'page'), count(1234567, 'page')]).toEqual(['1 page', '1,234,567 pages']);
});

test('an address may be typed without its scheme, and a refusal does not quote its password', () => {
  expect(['example.org/a', 'example.org:81', 'localhost:81'].map((text) => parseWebUrl(text).href)).toEqual([
    'https://example.org/a',
    'https://example.org:81/',
    'http://localhost:81/',
  ]);
  expect(() => parseWebUrl('ftp://ann:tiger@example.org')).toThrow('"ftp://example.org" is not a web address');
});

test.each([
  ['api.shop.example', 'www.shop.example:81', true],
  ['api.shop.co.uk', 'shop.co.uk', true],
  ['api.faz.de', 'www.faz.de', true],
  ['ads.co.uk', 'shop.co.uk', false],
  ['www.ads.com.au', 'www.shop.com.au', false],
  ['10.0.0.1', '10.0.0.1:81', true],
  ['10.0.0.1', '127.0.0.1', false],
])('%s and %s are one site: %s', (one, other, expected) => {
  expect(isSameSite(`https://${one}/`, `https://${other}/`)).toBe(expected);
});

test.each([
  'http://localhost:81/logo@2x.png',
  'http://example.org:81/pkg@1.2',
  'http://nas:81/@ann',
  'http://nas:81/logo@2x.png',
  'http://nas:81/pkg@1.2',
  'http://nas:81/users/ann@example.org',
])('the @ in the path of %s is not taken for a login', (url) => {
  expect(parseWebUrl(url).href).toBe(url);
  expect(messageOf(`Cannot read ${url}.`)).toBe(`Cannot read ${url}.`);
});
