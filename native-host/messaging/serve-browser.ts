import * as v from 'valibot';
import type { HostMessage } from '../../shared/protocol/message.ts';
import { messageJoiner, splitMessage } from '../../shared/protocol/parts.ts';
import { validated } from '../../shared/stored-format.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';
import { encodeFrame, readFrames } from './frames.ts';
import type { BrowserConnection } from './handler.ts';

type MethodHandler = (params: unknown, browser: BrowserConnection) => unknown;

const areas = import.meta.glob<Record<string, { params: v.GenericSchema }>>('../../shared/protocol/areas/*.ts', {
  import: 'methods',
});
const handlers = import.meta.glob<Record<string, MethodHandler>>('./methods/*.ts', { import: 'handlers' });
const requestSchema = v.object({ id: v.number(), method: v.string(), params: v.optional(v.unknown(), {}) });
type HostRequest = v.InferOutput<typeof requestSchema>;
/** Chromium kills a host two seconds after it disconnects. */
const SHUTDOWN_MS = 1500;

function send(message: HostMessage): void {
  for (const part of splitMessage(message)) process.stdout.write(encodeFrame(part));
}

function sendError(error: unknown, id?: number): void {
  send({ id, error: { code: codeOf(error) ?? 'failed', message: explain(error) } });
}

async function answer({ id, method, params }: HostRequest, browser: BrowserConnection): Promise<void> {
  const [area] = method.split('.');
  const declared = (await areas[`../../shared/protocol/areas/${area}.ts`]?.())?.[method];
  const handle = (await handlers[`./methods/${area}.ts`]?.())?.[method];
  if (!declared || !handle) throw new Trouble('unknown-method', `This host has no method "${method}".`);
  send({ id, result: await handle(validated(declared.params, params, 'The request is not valid'), browser) });
}

/** Answers requests from standard input, several at a time, until it ends. */
export async function serveBrowser(): Promise<void> {
  const disconnected = new AbortController();
  const browser: BrowserConnection = { signal: disconnected.signal, emit: (event, data) => send({ event, data }) };
  // Firefox ends a host with SIGTERM.
  process.once('SIGTERM', shutDown);
  function shutDown(): void {
    disconnected.abort();
    setTimeout(() => process.exit(), SHUTDOWN_MS).unref();
  }

  const join = messageJoiner();
  for await (const text of readFrames(process.stdin)) {
    try {
      if (text instanceof Trouble) throw text;
      const whole = join(validated(v.pipe(v.string(), v.parseJson()), text, 'The message cannot be read'));
      if (whole === undefined) continue;
      const request = validated(requestSchema, whole, 'The message is not a request');
      answer(request, browser).catch((error) => sendError(error, request.id));
    } catch (error) {
      sendError(error);
    }
  }
  shutDown();
}
