import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { eventually } from './eventually.ts';

const running = new Set();

/**
 * A webhook receiver on loopback. `answer`, which a test may replace, is a status, a list of statuses with 200 after
 * them, or a function of the request and the response that gives a status or answers by itself.
 */
export async function startReceiver(answer = 200, { host = '127.0.0.1', tls } = {}) {
  const receiver = { answer, requests: [], connections: 0 };

  async function handle(incoming, response) {
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const { headers, method, url } = incoming;
    const isForm = headers['content-type'] === 'application/x-www-form-urlencoded';
    const request = {
      headers,
      method,
      url,
      body,
      text: body.toString(),
      json: isForm ? undefined : JSON.parse(body),
      at: Date.now(),
    };
    if (tls)
      Object.assign(request, {
        servername: incoming.socket.servername,
        client: incoming.socket.getPeerCertificate().subject?.CN,
      });
    receiver.requests.push(request);
    const { answer: current } = receiver;
    let status = current;
    if (typeof current === 'function') status = await current(request, response);
    if (Array.isArray(current)) status = current.shift() ?? 200;
    request.status = status;
    if (typeof status === 'number') response.writeHead(status).end();
  }

  const server = tls ? createTlsServer(tls, handle) : createServer(handle);
  server.on('connection', () => receiver.connections++);
  await once(server.listen(0, host), 'listening');
  running.add(server);
  const { port } = server.address();

  return Object.assign(receiver, {
    port,
    url: `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${port}/hooks`,
    /** Every request's data, in order of arrival. A batch gives each of its events'. */
    data: () =>
      receiver.requests.flatMap(({ json }) => (json.events ? json.events.map(({ data }) => data) : [json.data])),
    /** Waits for at least this many requests, and gives them all. */
    async gets(count) {
      await eventually(() => receiver.requests.length, { interval: 20 }).toBeGreaterThanOrEqual(count);
      return receiver.requests;
    },
    dataBecomes: (expected) => eventually(receiver.data, { interval: 20 }).toEqual(expected),
  });
}

export const NEVER_ANSWER = () => {};

/** An answer that waits until the test lets it go with a status. */
export function heldAnswer() {
  let release;
  const status = new Promise((resolve) => {
    release = resolve;
  });
  return Object.assign(() => status, { release });
}

export async function closeReceivers() {
  for (const server of running) server.close().closeAllConnections();
  running.clear();
}
