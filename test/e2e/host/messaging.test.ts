import { once } from 'node:events';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { encodeFrame, readFrames } from '../../../native-host/messaging/frames.ts';
import { VERSION } from '../../../shared/identity.ts';
import { messageJoiner, splitMessage } from '../../../shared/protocol/parts.ts';
import { startHost } from '../../support/host.ts';

const HELLO = { id: 77, method: 'host.hello', params: { protocol: 1 } };
const GREETING = { id: 77, result: { protocol: 1, version: VERSION } };

function host() {
  const started = startHost();
  onTestFinished(started.close);
  return started;
}

function header(length: number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(length);
  return bytes;
}

test('frames read the same wherever the input is split', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.json({ stringUnit: 'grapheme' })),
      fc.array(fc.nat(9), { minLength: 1 }),
      async (texts, sizes) => {
        const messages = texts.map((text) => JSON.parse(text));
        const whole = Buffer.concat(messages.map(encodeFrame));
        const chunks = [];
        for (let at = 0; at < whole.length; at += chunks.at(-1).length) {
          chunks.push(whole.subarray(at, at + sizes[chunks.length % sizes.length] + 1));
        }
        const read = [];
        for await (const text of readFrames(Readable.from(chunks))) read.push(text);
        expect(read).toEqual(messages.map((message) => JSON.stringify(message)));
      },
    ),
  );
});

test('a long message travels in parts that a browser accepts, and arrives whole', () => {
  const unit = fc.constantFrom('a', '😀', '"', '\\', '\0', '語', '\ud800');
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1, maxLength: 5 }), fc.nat(3), (text, shift) => {
      const message = { text: 'x'.repeat(shift) + text.repeat(400_000 / text.length) };
      const parts = splitMessage(message);
      for (const part of parts) {
        expect(encodeFrame(part).length).toBeLessThan(1024 * 1024);
        expect(part.part.isWellFormed()).toBe(true);
      }
      expect(parts.map(messageJoiner()).filter(Boolean)).toEqual([message]);
    }),
    { numRuns: 10 },
  );
});

test('the host answers a greeting that drips in byte by byte, and ends with its input', async () => {
  const { child, messages } = host();
  for (const byte of encodeFrame(HELLO)) await new Promise((done) => child.stdin.write(Buffer.of(byte), done));
  child.stdin.end();
  expect(await once(child, 'close')).toEqual([0, null]);
  await expect.poll(() => messages).toEqual([GREETING]);
});

test('an oversized frame is refused before it has arrived, and the next is answered', async () => {
  const { child, messages } = host();
  const size = 65 * 1024 * 1024;
  child.stdin.write(header(size));
  await expect.poll(() => messages[0]?.error).toEqual({ code: 'too-large', message: expect.stringContaining('65 MB') });
  child.stdin.write(Buffer.concat([Buffer.alloc(size), encodeFrame(HELLO)]));
  await expect.poll(() => messages.slice(1)).toEqual([GREETING]);
});

test('what is not a request gets an error, and the host carries on', async () => {
  const { child, messages } = host();
  child.stdin.write(
    Buffer.concat([header(0), header(3), Buffer.from('{"a'), encodeFrame(null), encodeFrame([1]), encodeFrame(HELLO)]),
  );
  await expect.poll(() => messages.at(-1)).toEqual(GREETING);
  expect(messages.slice(0, -1).map(({ error }) => error.code)).toEqual(Array(4).fill('invalid'));
});

test('only the methods of the table are served, with parameters that it accepts', async () => {
  const { call } = host();
  for (const method of ['exec', 'host.constructor', '../main.ts', 'host.hello.again']) {
    await expect(call(method)).rejects.toMatchObject({ code: 'unknown-method' });
  }
  await expect(call('host.hello', { protocol: 'one' })).rejects.toThrow(/protocol/);
  await expect(call('jobs.details', { id: '../../mail' })).rejects.toThrow('not the id of a job');
  expect(await call('host.hello', { protocol: 1, padding: '語'.repeat(2_000_000) })).toEqual(GREETING.result);
});
