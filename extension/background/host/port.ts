import browser from 'webextension-polyfill';
import { HOST_NAME } from '../../../shared/identity.ts';
import type { HostVersion } from '../../../shared/protocol/areas/host.ts';
import type { HostErrorCode, HostMessage } from '../../../shared/protocol/message.ts';
import {
  type EventTable,
  type MethodName,
  type ParamsOf,
  PROTOCOL_VERSION,
  type ResultOf,
} from '../../../shared/protocol/method.ts';
import { messageJoiner, splitMessage } from '../../../shared/protocol/parts.ts';
import { SECOND } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';

/** An open port keeps both the host and the background alive. */
const IDLE_MS = 5 * SECOND;
const HANDSHAKE_MS = 30 * SECOND;

const HOST_ERRORS: Readonly<Record<HostErrorCode, string>> = {
  'host-missing': 'The Sitewake host is not installed for this browser. Run "sitewake install" in a terminal.',
  'host-old': 'The Sitewake host is older than this extension. Update it, then run "sitewake install".',
  'host-crashed': 'The Sitewake host stopped unexpectedly. Run "sitewake doctor" in a terminal to see why.',
  'extension-old': 'This extension is older than the Sitewake host. Update or reload the extension.',
};

const hostError = (code: HostErrorCode): Trouble => new Trouble(code, HOST_ERRORS[code]);
const listeners = new Map<string, (data: never) => unknown>();
let current: HostConnection | undefined;
let holds = 0;

class HostConnection {
  readonly #port = browser.runtime.connectNative(HOST_NAME);
  readonly #waiting = new Map<number, { resolve(result: unknown): void; reject(error: unknown): void }>();
  #lastId = 0;
  #timer?: ReturnType<typeof setTimeout>;
  readonly ready: Promise<void>;

  constructor() {
    const join = messageJoiner();
    this.#port.onMessage.addListener((received) => {
      const message = join(received) as HostMessage | undefined;
      if (message) this.#receive(message);
    });
    this.#port.onDisconnect.addListener(({ error }) => {
      const reason = (error ?? browser.runtime.lastError)?.message ?? '';
      this.#close(hostError(/not found|forbidden|no such native/i.test(reason) ? 'host-missing' : 'host-crashed'));
    });
    this.ready = this.call('host.hello', { protocol: PROTOCOL_VERSION }).then((hello) => {
      const { protocol } = hello as HostVersion;
      if (protocol === PROTOCOL_VERSION) return;
      this.#close();
      throw hostError(protocol > PROTOCOL_VERSION ? 'extension-old' : 'host-old');
    });
    this.#timer = setTimeout(() => this.#close(hostError('host-crashed')), HANDSHAKE_MS);
  }

  call(method: string, params: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      for (const part of splitMessage({ id, method, params })) this.#port.postMessage(part);
      clearTimeout(this.#timer);
      this.#waiting.set(id, { resolve, reject });
    });
  }

  #receive(message: HostMessage): void {
    if ('event' in message) return void listeners.get(message.event)?.(message.data as never);
    const { code = '', message: text = '' } = 'error' in message ? message.error : {};
    const error = code === 'unknown-method' ? hostError('host-old') : new Trouble(code, text);
    if (message.id === undefined) return void this.#close(error);
    const call = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    if ('error' in message) call?.reject(error);
    else call?.resolve(message.result);
    this.closeWhenIdle();
  }

  closeWhenIdle(): void {
    clearTimeout(this.#timer);
    if (this.#waiting.size === 0) this.#timer = setTimeout(() => holds > 0 || this.#close(), IDLE_MS);
  }

  #close(reason?: Trouble): void {
    if (current === this) current = undefined;
    clearTimeout(this.#timer);
    this.#port.disconnect();
    for (const { reject } of this.#waiting.values()) reject(reason);
  }
}

/** Starts the host when it is not running. `hostErrorCodeOf` tells a failed connection from a method's own Trouble. */
export async function callHost<Name extends MethodName>(method: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
  current ??= new HostConnection();
  const connection = current;
  await connection.ready;
  return (await connection.call(method, params)) as ResultOf<Name>;
}

export function onHostEvent<Name extends keyof EventTable>(
  event: Name,
  listener: (data: EventTable[Name]) => unknown,
): void {
  listeners.set(event, listener);
}

/** Keeps the host running, with whatever it serves, until `done`. */
export async function keepPortOpenUntil(done: Promise<void>): Promise<void> {
  holds++;
  await done;
  holds--;
  current?.closeWhenIdle();
}
