import { expect, test, vi } from 'vitest';
import { DownloadLimiter } from '../../../native-host/mirror/fetch/download-limiter.ts';

function meterAnswering(answer: boolean) {
  const halting = new AbortController();
  const confirm = vi.fn(async () => answer);
  const run = { signal: halting.signal, emit() {}, confirm, halt: () => halting.abort() };
  return { confirm, meter: new DownloadLimiter({ askWhenLarge: true }, run) };
}

test('a job from the browser asks once at 5,000 pages, and carries on when told to', async () => {
  const { meter, confirm } = meterAnswering(true);
  meter.pages = 4999;
  await meter.pass();
  expect(confirm).not.toHaveBeenCalled();
  meter.pages++;
  await Promise.all([meter.pass(), meter.pass()]);
  expect(confirm.mock.calls).toEqual([[expect.stringContaining('5,000 pages')]]);
});

test('it asks at 2 GB too, and a no ends the run', async () => {
  const { meter } = meterAnswering(false);
  await meter.add(2 * 1024 ** 3);
  await expect(meter.pass()).rejects.toThrow();
});
