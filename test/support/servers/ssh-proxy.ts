import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { reachedAt, type SshTestServer } from './ssh-server.ts';

/** Sees each chunk with how many bytes its connection has carried that way. It cannot read them. */
type ChunkRule = (soFar: number) => 'hang up' | 'stall' | undefined | unknown;

/** Stands in front of an SSH server, and breaks or stalls connections by its `rules`. */
export async function startSshProxy(server: SshTestServer) {
  const sockets = new Set<Socket>();
  const front = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: '127.0.0.1', port: server.port, noDelay: true });
    proxy.connections++;
    for (const [from, to, way] of [
      [client, upstream, 'up'],
      [upstream, client, 'down'],
    ] as const) {
      let soFar = 0;
      let isStalled = false;
      sockets.add(from);
      from.on('data', (chunk) => {
        const verdict = isStalled ? 'stall' : proxy.rules[way]?.(soFar);
        soFar += chunk.length;
        isStalled = verdict === 'stall' || verdict === 'hang up';
        if (verdict === 'hang up') to.end();
        else if (!isStalled) to.write(chunk);
      });
      from.on('error', () => {}).on('close', () => sockets.delete(from) && to.end());
    }
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  const proxy = {
    ...reachedAt((front.address() as AddressInfo).port, server.key, server.hostKeys[0]),
    root: server.root,
    rules: {} as { up?: ChunkRule; down?: ChunkRule },
    connections: 0,
    isIdle: () => sockets.size === 0 && server.isIdle(),
    stop() {
      for (const socket of sockets) socket.destroy();
      front.close();
    },
  };
  return proxy;
}
