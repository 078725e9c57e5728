import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { FtpTestServer } from './ftp-servers.ts';

export interface FaultRules {
  /** Gives a reply to send instead of passing the command on. `isEarly` says that it did not wait for its turn. */
  command?(line: string, isEarly: boolean): string | 'ignore' | 'hang up' | undefined;
  /** Gives the command that the server is to see. */
  rewrite?(line: string): string;
  /** Gives the reply that the client is to see. */
  reply?(line: string, command: string): string | 'ignore' | 'hang up';
  /** Gives the bytes to pass on, in either direction. `soFar` counts those before them. All that passes arrives. */
  data?(chunk: Buffer, command: string, soFar: number): Buffer | 'stall' | 'hang up';
}

const CHANGES = /^(RNTO|DELE|MKD|RMD|MFMT|MDTM) /;

async function listen(onClient: (client: Socket) => void) {
  const server = createServer({ noDelay: true, allowHalfOpen: true }, onClient);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(server, { port: (server.address() as AddressInfo).port });
}

/** Stands in front of a real server without TLS, and makes it misbehave as `rules` says. Assign to that at any time. */
export async function startFtpProxy(server: FtpTestServer) {
  const sockets = new Set<Socket>();
  const tracked = (socket: Socket) => {
    sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  };

  const front = await listen((client) => {
    const back = tracked(connect({ port: server.port, host: '127.0.0.1', noDelay: true }));
    const own = new Set([tracked(client), back]);
    let isOver = false;
    const hangUp = () => {
      isOver = true;
      waiting.length = 0;
      // The server's reply shows that such a command will not take effect later.
      for (const socket of own) if (socket !== back || !CHANGES.test(current ?? '')) socket.destroy();
    };
    client.on('end', hangUp).on('close', hangUp);
    back.on('close', () => client.end());
    const waiting: [string, boolean][] = [];
    let current: string | undefined = 'greeting';
    let transfer = '';
    let isCut = false;

    const advance = () => {
      while (current === undefined && waiting.length > 0) {
        const [line, isEarly] = waiting.shift();
        const instead = proxy.rules.command?.(line, isEarly);
        if (instead === 'hang up') return hangUp();
        if (instead === undefined) {
          current = line;
          if (/^(RETR|STOR|LIST|MLSD)/.test(line)) transfer = line;
          back.write(`${proxy.rules.rewrite?.(line) ?? line}\r\n`, 'latin1');
        } else if (instead !== 'ignore') client.write(`${instead}\r\n`, 'latin1');
      }
    };
    let unfinished = '';
    client.setEncoding('latin1').on('data', (text: string) => {
      const lines = (unfinished + text).split('\r\n');
      unfinished = lines.pop();
      for (const line of lines) waiting.push([line, waiting.length > 0 || current !== undefined]);
      advance();
    });

    const relayData = async (port: number) => {
      const relay = await listen((near) => {
        relay.close();
        const far = connect({ port, host: '127.0.0.1', allowHalfOpen: true });
        let soFar = 0;
        let isStalled = false;
        for (const [from, to] of [
          [near, far],
          [far, near],
        ]) {
          own.add(tracked(from));
          from.on('end', () => isStalled || to.end()).on('error', () => to.destroy());
          from.on('data', (chunk: Buffer) => {
            if (isCut) return;
            const passed = proxy.rules.data?.(chunk, transfer, soFar) ?? chunk;
            soFar += chunk.length;
            if (passed === 'hang up') {
              // Only when the receiver has read all, since it drops what is unread when the control connection goes.
              isCut = true;
              to.once('end', hangUp).end();
            } else if (passed === 'stall') {
              isStalled = true;
              from.pause();
            } else to.write(passed);
          });
        }
      });
      return relay.unref().port;
    };
    void (async () => {
      for await (const line of createInterface({ input: back.setEncoding('latin1'), crlfDelay: Infinity })) {
        const port = /^229 .*\|(\d+)\|/.exec(line)?.[1];
        const own = port ? `229 Entering passive mode (|||${await relayData(Number(port))}|)` : line;
        const reply = proxy.rules.reply?.(own, current ?? '') ?? own;
        if (/^[2-5]\d\d /.test(line)) current = undefined;
        if (reply === 'hang up' || isOver) return hangUp();
        if (reply !== 'ignore' && !isCut) client.write(`${reply}\r\n`, 'latin1');
        advance();
      }
    })().catch(hangUp);
  });

  const proxy = {
    rules: {} as FaultRules,
    root: server.root,
    port: front.port,
    url: (path = '') => server.url(path).replace(`:${server.port}/`, `:${front.port}/`),
    /** Whether every client has gone, and the server has done what they asked. */
    isIdle: () => sockets.size === 0,
    stop() {
      front.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return proxy;
}
