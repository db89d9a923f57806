// The receiver's own process. It tells its parent what arrived, and ends when the parent does.
import { once } from 'node:events';
import http, { type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { now } from '../support/clock.ts';
import {
  type Arrival,
  type EventData,
  FIXED_ANSWER_PATH,
  type ReceiverNews,
  type ReceiverSetup,
  SLOW_MS,
  secretOf,
} from './protocol.ts';
import { verifiedEvents } from './verify.ts';

const NEWS_EVERY_MS = 20;
const KEEP_ALIVE_MS = 120_000;

process.on('disconnect', () => process.exit());
const [{ secretSeed, key, cert }] = (await once(process, 'message')) as [ReceiverSetup];

const arrivals: Arrival[] = [];
const faults: string[] = [];
const failed = new Set<number>();
const hanging = new Set<ServerResponse>();
let answered = 0;

function answerAlways(answer: string | undefined, response: ServerResponse): void {
  if (answer === 'hang') {
    hanging.add(response.on('close', () => hanging.delete(response)));
  } else {
    answered++;
    response.writeHead(Number(answer)).end();
  }
}

function treat(path: string, events: EventData[], response: ServerResponse): void {
  const { number, treatment } = events[0] as EventData;
  const accept = () => {
    const at = now();
    for (const event of events) arrivals.push({ number: event.number, path, at });
    response.end();
  };
  if (treatment === 'slow') {
    setTimeout(accept, SLOW_MS);
  } else if (treatment === 'fail-once' && !failed.has(number)) {
    failed.add(number);
    response.writeHead(500).end();
  } else {
    accept();
  }
}

function receive(request: IncomingMessage, response: ServerResponse): void {
  const path = request.url ?? '';
  const chunks: Buffer[] = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    if (path.startsWith(FIXED_ANSWER_PATH)) return answerAlways(path.split('/')[2], response);
    try {
      treat(path, verifiedEvents(request.headers, Buffer.concat(chunks), secretOf(secretSeed, path)), response);
    } catch (error) {
      faults.push(`${path} got a request with ${(error as Error).message}`);
      response.writeHead(400).end();
    }
  });
}

async function listen(server: Server): Promise<number> {
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 8192 }), 'listening');
  return (server.address() as AddressInfo).port;
}

process.send?.({
  http: await listen(http.createServer(receive)),
  https: await listen(https.createServer({ key, cert }, receive)),
});

// The only later message asks for an answer to all that hang.
process.on('message', () => {
  for (const response of hanging) response.end();
});

setInterval(() => {
  const counts = { hanging: hanging.size, answered };
  process.send?.({ arrivals: arrivals.splice(0), faults: faults.splice(0), ...counts } satisfies ReceiverNews);
}, NEWS_EVERY_MS);
