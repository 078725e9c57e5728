import { expect, test } from 'vitest';
import { isGenerated, moduleStem } from '../../../shared/blocks/generated-names.ts';

test('names that a build made up are told from those that a person chose', () => {
  const made = 'css-1x9k2q sc-htpNat bdVaJa kXyZab fGhJkl jss123 post-4711 Card_title__x7Yz2 _3xK9a x1lliihq e1f2a9c';
  const chosen = 'entry-title toctree-l1 addToCart navBtn h2 teaser__link day_cell__booked level3 bg-red-500 verfügbar';
  expect(`${made} ${chosen}`.split(' ').filter((name) => !isGenerated(name))).toEqual(chosen.split(' '));
});

test("a CSS module's class keeps its stem", () => {
  expect(['Card_title__x7Yz2', '_title_1k2j3_12', 'card__title'].map(moduleStem)).toEqual([
    'Card_title__',
    '_title_',
    undefined,
  ]);
});
