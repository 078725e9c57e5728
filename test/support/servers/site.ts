import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import mime from 'mime';

export type Route = string | Uint8Array | ((request: IncomingMessage, response: ServerResponse) => unknown);

/**
 * A site on loopback. `routes` is keyed by path, with or without the query, or by `*`, and may be changed while it
 * runs. Content is typed by its suffix, HTML by default. In a test browser, any `.test` name reaches it too.
 */
export async function startSite(routes: Record<string, Route> = {}) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const [path] = request.url.split('?');
    const route = routes[request.url] ?? routes[path] ?? routes['*'];
    if (typeof route === 'function') return route(request, response);
    if (route === undefined) return response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
    const type = mime.getType(path) ?? 'text/html';
    response.writeHead(200, { 'content-type': typeof route === 'string' ? `${type}; charset=utf-8` : type }).end(route);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    routes,
    requests,
    port,
    url: (path = '/', host = '127.0.0.1') => `http://${host}:${port}${path}`,
    async stop() {
      const closed = new Promise((done) => server.close(done));
      server.closeAllConnections();
      await closed;
    },
  };
}
