import type { ChildProcess } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';

export type Devtools = <Result>(method: string, params?: object) => Promise<Result>;

interface Answer {
  readonly id?: number;
  readonly result?: unknown;
  readonly error?: { readonly message: string };
}

/** Talks to a browser that was started with `--remote-debugging-pipe`. Unlike a port, no other program can reach it. */
export function devtoolsOf(browser: ChildProcess): Devtools {
  const [toBrowser, fromBrowser] = browser.stdio.slice(3) as [Writable, Readable];
  const waiting = new Map<number | undefined, (answer: Answer) => void>();
  const closed = new Promise<Answer>((resolve) => {
    for (const pipe of [toBrowser, fromBrowser]) {
      for (const event of ['error', 'close']) pipe.on(event, () => resolve({ error: { message: 'it has closed' } }));
    }
  });
  let unfinished = '';
  fromBrowser.setEncoding('utf8').on('data', (text: string) => {
    const messages = (unfinished + text).split('\0');
    unfinished = messages.pop() ?? '';
    for (const answer of messages.map((message): Answer => JSON.parse(message))) waiting.get(answer.id)?.(answer);
  });
  return async <Result>(method: string, params = {}): Promise<Result> => {
    const id = waiting.size + 1;
    const answer = new Promise<Answer>((resolve) => waiting.set(id, resolve));
    toBrowser.write(`${JSON.stringify({ id, method, params })}\0`);
    const { result, error } = await Promise.race([answer, closed]);
    if (error) throw new Error(error.message);
    return result as Result;
  };
}
