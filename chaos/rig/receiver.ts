import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Arrival } from '../checker/records.ts';
import { digestOf, digestOfData } from './digest.ts';

export interface Recipient {
  secrets: string[];
  /** Gives the status to answer with. */
  receive(arrival: Arrival): Promise<number>;
}

/** Reads a request by the published wire format alone. */
function arrivalOf({ headers, url = '' }: IncomingMessage, body: string, secrets: string[]): Arrival {
  const sender = headers['user-agent']?.split('-')[0] ?? '';
  const header = (name: string) => String(headers[name.toLowerCase()]);
  const json = JSON.parse(body);
  const signature = header(json.events ? `X-${sender}-Signature` : `${sender}-Signature`);
  const timestamp = json.events ? header(`X-${sender}-Timestamp`) : /^t=(\d+)/.exec(signature)?.[1];
  const items: { event_id: string; data: unknown }[] = json.events ?? [{ event_id: json.id, data: json.data }];
  return {
    at: Date.now(),
    signedAt: Number(timestamp) * 1000,
    sender,
    path: url,
    message: json.delivery ?? json.id,
    digest: digestOf(json.events ? body.replace(json.sent_at, '') : body),
    events: items.map(({ event_id, data }) => ({ id: event_id, digest: digestOfData(data) })),
    secret: secrets.find((secret) =>
      signature.includes(createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex')),
    ),
  };
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

/** One loopback server for many recipients, each under a first path segment of its own. */
export async function startReceiver() {
  const recipients: Recipient[] = [];
  const sockets = { open: 0, peak: 0 };
  // It never closes a connection, so no attempt can fail through any doing of its own but an answer.
  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const recipient = recipients[Number(request.url?.split('/')[1])];
    const body = await text(request).catch(() => undefined);
    if (!recipient || !body) return response.destroy();
    response.writeHead(await recipient.receive(arrivalOf(request, body, recipient.secrets))).end();
  });
  server.on('connection', (socket) => {
    sockets.peak = Math.max(sockets.peak, ++sockets.open);
    socket.on('close', () => sockets.open--);
  });
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  const { port } = server.address() as AddressInfo;

  return {
    sockets,
    /** Gives the recipient's URL. */
    add: (recipient: Recipient) => `http://127.0.0.1:${port}/${recipients.push(recipient) - 1}`,
    close: () => server.close().closeAllConnections(),
  };
}
