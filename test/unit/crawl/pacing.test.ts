import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Pacing } from '../../../shared/crawl/pacing.ts';

test('the limiter keeps both its limits, and gives a freed slot to the host that has waited longest', async () => {
  const pacing = new Pacing({ connections: 2, overall: 3 });
  const granted = [];
  for (const host of 'aaabbc') void pacing.acquire(host).then((slot) => granted.push({ host, slot }));
  const hosts = () => settled().then(() => granted.map(({ host }) => host).join(''));
  expect(await hosts()).toBe('aab');
  for (const [index, expected] of ['aabb', 'aabbc', 'aabbca'].entries()) {
    granted[index].slot.end();
    expect(await hosts()).toBe(expected);
  }
});
