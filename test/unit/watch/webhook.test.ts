import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sendWebhook } from '../../../shared/delivery/webhook.ts';

const ADDRESSES = {
  discord: 'https://discord.test/api/webhooks/41/hunter2?thread_id=7',
  slack: 'https://slack.test/services/T1/B2/hunter2',
  telegram: 'https://telegram.test/bot123:hunter2/sendMessage?chat_id=42',
  ntfy: 'https://ntfy.test/hunter2',
};
const ALERT = { kind: 'changed', name: 'Pier', url: 'http://pier.test/', at: 0 };

/** The request that would be made. */
async function send(kind, alert = {}, reply = new Response()) {
  let request: { url: string; headers: Record<string, string>; body: string };
  const post = async (url, init) => {
    request = { url, ...init };
    return reply;
  };
  await sendWebhook(post, { kind, url: ADDRESSES[kind] }, { ...ALERT, ...alert });
  return request;
}
const jsonTo = async (kind, alert) => JSON.parse((await send(kind, alert)).body);

test('every message is within its service’s limits, and its link is whole', () => {
  const repeated = (units: string[], max: number) =>
    fc.tuple(fc.constantFrom(...units), fc.nat({ max })).map(([unit, times]) => unit.repeat(times));
  const text = repeated(['&', '*', '語', '😀', ' @ab', 'word '], 3000);
  const change = text.map((text) => ({ kind: 'changed', excerpt: [{ kind: 'same', text }] }));
  const url = repeated(['a', '&', 'ä', '|'], 3000).map((query) => `http://pier.test/?${query}`);
  const alerts = fc.record({ name: text, summary: text, url, changes: fc.array(change, { maxLength: 30 }) });
  return fc.assert(
    fc.asyncProperty(alerts, async (alert) => {
      const links = [new URL(alert.url).href, 'http://pier.test/'];
      for (const block of (await jsonTo('slack', alert)).blocks) expect(block.text.text.length).toBeLessThan(3001);
      const { content } = await jsonTo('discord', alert);
      expect(content.length).toBeLessThan(2001);
      expect(links).toContain(/^<(.*)>$/m.exec(content)[1]);
      const { text } = await jsonTo('telegram', alert);
      expect(text.length).toBeLessThan(4097);
      expect(links).toContain(text.split('\n')[1]);
      const { headers, body } = await send('ntfy', alert);
      expect(Buffer.byteLength(body)).toBeLessThan(4096);
      expect(headers.title.length).toBeLessThan(1024);
      expect(links).toContain(new Headers(headers).get('click'));
    }),
  );
});

test('Discord is asked to confirm the message, in the version that counts pauses in seconds', async () => {
  expect((await send('discord')).url).toBe('https://discord.test/api/v10/webhooks/41/hunter2?thread_id=7&wait=true');
});

test('a page mentions nobody on Telegram and offers no command, and its addresses stay whole', async () => {
  const kept = 'ann@pier.test, and/or https://pier.test/@ann';
  const { text } = await jsonTo('telegram', { name: '@pier', summary: `Ask @ann (/stop), ${kept}` });
  expect(text.replaceAll('\u2060', '·')).toBe(`@·pier has changed\nhttp://pier.test/\n\nAsk @·ann (/·stop), ${kept}`);
});

test.for([
  ['slack', 410, 'channel_is_archived', { code: 'http-error' }, '(channel_is_archived).'],
  ['discord', 404, '{"message": "Unknown Webhook", "code": 10015}', { code: 'http-error' }, '(Unknown Webhook).'],
  ['telegram', 400, '{"description": "No bot123:hunter2"}', { code: 'letter-refused' }, '(No ***:***).'],
  ['telegram', 429, '{"parameters": {"retry_after": 7}}', { waitMs: 7000 }, 'asked for a pause.'],
  ['ntfy', 429, '{"code": 42901, "error": "limit reached"}', { waitMs: 10_000 }, '(limit reached) and asked'],
  ['ntfy', 502, '<h1>Bad gateway for /hunter2</h1>', { code: 'http-error' }, 'HTTP 502.'],
] as const)('%s’s answer %i is understood', async ([kind, status, body, fields, words]) => {
  await expect(send(kind, {}, new Response(body, { status }))).rejects.toMatchObject({
    ...fields,
    message: expect.stringContaining(words),
  });
});
