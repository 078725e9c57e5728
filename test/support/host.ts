import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { encodeFrame, readFrames } from '../../native-host/messaging/frames.ts';
import { messageJoiner, splitMessage } from '../../shared/protocol/parts.ts';
import { SITEWAKE, sitewake } from './command.ts';
import { environmentAt, scratch } from './scratch.ts';

/** Registers the real host for the test browsers whose home is `home`, before or after their start. */
export async function installHost(home = scratch()) {
  const { status, stderr } = await sitewake(['install', '--profile', join(home, 'profile')], { home });
  if (status !== 0) throw new Error(stderr);
  return home;
}

/** The real host, with the test in the browser's place. `call` rejects with the error's code and message. */
export function startHost({ home = scratch(), env = {} } = {}) {
  const child = spawn(process.execPath, [SITEWAKE, 'host'], {
    env: { ...environmentAt(home), ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const messages = [];
  const waiting = new Map();
  const ended = (async () => {
    const join = messageJoiner();
    for await (const text of readFrames(child.stdout)) {
      const message = join(JSON.parse(text));
      if (!message) continue;
      messages.push(message);
      waiting.get(message.id)?.(message);
    }
    for (const answer of waiting.values()) answer({ error: { code: 'host-crashed', message: 'The host ended.' } });
  })();
  return {
    home,
    child,
    /** All that the host has said, events too. */
    messages,
    async call(method: string, params: unknown = {}) {
      const id = waiting.size + 1;
      const { result, error } = await new Promise((answer) => {
        waiting.set(id, answer);
        for (const part of splitMessage({ id, method, params })) child.stdin.write(encodeFrame(part));
      });
      if (error) throw Object.assign(new Error(error.message), { code: error.code });
      return result;
    },
    close() {
      child.stdin.end();
      return ended;
    },
  };
}
