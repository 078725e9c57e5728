// The process behind lag.ts. Arguments: the round trip in milliseconds, then the ports.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

const [rtt, ...ports] = process.argv.slice(2).map(Number);
const options = { allowHalfOpen: true, noDelay: true };

/** Passes `from` to `to` in order, each chunk half a round trip later, and nothing before `notBefore`. */
function relay(from: Socket, to: Socket, notBefore: number) {
  const queue: { due: number; act: () => unknown }[] = [];
  function drain() {
    while (queue.length > 0 && queue[0].due <= performance.now()) queue.shift().act();
    if (queue.length > 0) setTimeout(drain, queue[0].due - performance.now());
  }
  function later(act: () => unknown) {
    const due = Math.max(performance.now(), notBefore) + rtt / 2;
    if (queue.push({ due, act }) === 1) setTimeout(drain, due - performance.now());
  }
  from.on('data', (chunk) => later(() => to.write(chunk) || from.pause()));
  to.on('drain', () => from.resume());
  from.on('end', () => later(() => to.end()));
  from.on('error', () => later(() => to.destroy()));
}

for (const port of ports) {
  const front = createServer(options, (client) => {
    const established = performance.now() + rtt;
    const server = connect({ host: '127.0.0.2', port, ...options });
    relay(client, server, established);
    relay(server, client, established);
  });
  await once(front.listen(port, '127.0.0.1'), 'listening');
}
process.on('disconnect', () => process.exit());
process.send('ready');
