import * as v from 'valibot';
import type { HostMessage, HostRequest } from '../../shared/protocol/message.ts';
import type { MethodDeclaration } from '../../shared/protocol/method.ts';
import { messageJoiner, splitMessage } from '../../shared/protocol/parts.ts';
import { validated } from '../../shared/stored-format.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';
import { encodeFrame, readFrames } from './frames.ts';
import type { BrowserConnection } from './handler.ts';

type Handle = (params: unknown, caller: BrowserConnection) => unknown;

const areas = import.meta.glob<Record<string, MethodDeclaration>>('../../shared/protocol/areas/*.ts', {
  import: 'methods',
});
const handlers = import.meta.glob<Handle>('./methods/*/*.ts', { import: 'handle' });
const requestSchema = v.object({ id: v.number(), method: v.string(), params: v.optional(v.unknown(), {}) });
/** Chromium kills a host two seconds after it lets go. */
const LAST_WORDS_MS = 1500;

function send(message: HostMessage): void {
  for (const part of splitMessage(message)) process.stdout.write(encodeFrame(part));
}

function sendError(error: unknown, id?: number): void {
  send({ id, error: { code: codeOf(error) ?? 'failed', message: explain(error) } });
}

async function answer({ id, method, params }: HostRequest, caller: BrowserConnection): Promise<void> {
  const [area, name] = method.split('.');
  const declared = (await areas[`../../shared/protocol/areas/${area}.ts`]?.())?.[method];
  const handle = await handlers[`./methods/${area}/${name}.ts`]?.();
  if (!declared || !handle) throw new Trouble('unknown-method', `This host has no method "${method}".`);
  send({ id, result: await handle(validated(declared.params, params, 'The request is not valid'), caller) });
}

/** Answers requests from standard input, several at a time, until it ends. */
export async function serveBrowser(): Promise<void> {
  const gone = new AbortController();
  const caller: BrowserConnection = { signal: gone.signal, emit: (event, data) => send({ event, data }) };
  // Firefox ends a host with SIGTERM.
  process.once('SIGTERM', leave);
  function leave(): void {
    gone.abort();
    setTimeout(() => process.exit(), LAST_WORDS_MS).unref();
  }

  const join = messageJoiner();
  for await (const text of readFrames(process.stdin)) {
    try {
      if (text instanceof Trouble) throw text;
      const whole = join(validated(v.pipe(v.string(), v.parseJson()), text, 'The message cannot be read'));
      if (whole === undefined) continue;
      const request = validated(requestSchema, whole, 'The message is not a request');
      answer(request, caller).catch((error) => sendError(error, request.id));
    } catch (error) {
      sendError(error);
    }
  }
  leave();
}
