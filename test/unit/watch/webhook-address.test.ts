import { expect, test } from 'vitest';
import { readWebhooks } from '../../../shared/delivery/webhook-address.ts';

const bot = 'https://api.telegram.org/bot123:hunter2/sendMessage';

test.for([
  ['tgram://123:hunter2/42/', 'telegram', [`${bot}?chat_id=42`]],
  [
    'tgram://bot123%3Ahunter2/-100:7/@pier',
    'telegram',
    [`${bot}?chat_id=-100&message_thread_id=7`, `${bot}?chat_id=%40pier`],
  ],
  ['TGRAM://123:hunter2?to=42', 'telegram', [`${bot}?chat_id=42`]],
  [`${bot}?chat_id=42`, 'telegram', [`${bot}?chat_id=42`]],
  ['discord://Bot@41/hunter2?avatar=no', 'discord', ['https://discord.com/api/webhooks/41/hunter2']],
  ['slack://T1/B2/hunter2/#news', 'slack', ['https://hooks.slack.com/services/T1/B2/hunter2']],
  ['ntfy://pier', 'ntfy', ['https://ntfy.sh/pier']],
  ['ntfy://box:8080/a/b', 'ntfy', ['http://box:8080/a', 'http://box:8080/b']],
  ['ntfys://ann:hunter2@push.test/a', 'ntfy', ['https://ann:hunter2@push.test/a']],
  ['ntfys://push.test/a?token=tk_1', 'ntfy', ['https://:tk_1@push.test/a']],
  ['jsons://hooks.test/in/1', 'json', ['https://hooks.test/in/1']],
] as const)('%s goes to %s', ([text, kind, urls]) => {
  expect(readWebhooks(text)).toEqual(urls.map((url) => ({ kind, url })));
});

test.for([
  ['tgram://123:hunter2', 'CHAT_ID'],
  [bot, 'CHAT_ID'],
  ['slack://xoxb-hunter2/a/b', 'incoming webhook'],
  ['pover://ann@hunter2', 'cannot send to pover://'],
  ['json://hooks.test/?+X-Key=hunter2', 'without options'],
  ['123:hunter2', 'write an address'],
])('%s is refused, and not quoted', ([text, message]) => {
  expect(() => readWebhooks(text)).toThrow(message);
  expect(() => readWebhooks(text)).not.toThrow('hunter2');
});
