import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Settings } from './settings.ts';

const FINISH_REQUESTS_MS = 15_000;
const PROBES = ['/healthz', '/readyz'];
const MOST_WAITING = 1000;

const answerStarting: RequestListener = ({ url }, response) => {
  const refusal = { error: { code: 'unavailable', message: 'The service is starting.' } };
  response.setHeader('Content-Type', 'application/json');
  // A liveness probe must not end a slow first start.
  if (url === '/healthz') response.end(JSON.stringify({ status: 'ok' }));
  else response.writeHead(503, { 'Retry-After': '2' }).end(JSON.stringify(refusal));
};

/** Takes the port before anything slow is started. Until it is given the app, it answers probes and has the rest wait. */
export async function listen({ host, port }: Settings) {
  let listener: RequestListener | undefined;
  const waiting: Parameters<RequestListener>[] = [];
  function serve(app: RequestListener): void {
    listener = app;
    for (const call of waiting.splice(0)) app(...call);
  }
  let closing = false;
  // A slow upload holds memory, so it gets little time. Idle connections outlast the usual load balancer's.
  const limits = {
    headersTimeout: 10_000,
    requestTimeout: 30_000,
    connectionsCheckingInterval: 1000,
    keepAliveTimeout: 65_000,
  };
  const server = createServer(limits, (request, response) => {
    if (closing) response.setHeader('Connection', 'close');
    if (listener) listener(request, response);
    else if (PROBES.includes(request.url ?? '') || waiting.length >= MOST_WAITING) answerStarting(request, response);
    else waiting.push([request, response]);
  });
  await once(server.listen({ host, port, backlog: 4096 }), 'listening').catch((cause) => {
    throw new Error(`Cannot listen on POSTRIDER_HOST ${host}, POSTRIDER_PORT ${port}: ${cause.message}`, { cause });
  });
  const reachableHost = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;

  return {
    url: `http://${reachableHost}:${(server.address() as AddressInfo).port}`,

    serve,

    /** Lets requests in flight finish, for a while. */
    async close(): Promise<void> {
      if (closing) return;
      closing = true;
      serve(listener ?? answerStarting);
      const closeIdle = setInterval(() => server.closeIdleConnections(), 20);
      const giveUp = setTimeout(() => server.closeAllConnections(), FINISH_REQUESTS_MS);
      await once(server.close(), 'close');
      clearInterval(closeIdle);
      clearTimeout(giveUp);
    },
  };
}
