import { createSocket } from 'node:dgram';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { systemResolver } from '../src/wire/resolver.ts';

const A = 1;
const AAAA = 28;
const ADDRESSES = { [A]: Buffer.from([127, 0, 0, 9]), [AAAA]: Buffer.from([...Array(15).fill(0), 1]) };

/** A resolver whose name server, on loopback, answers questions of these types and ignores the rest. */
async function resolverAnswering(types) {
  const server = createSocket('udp4', (query, { port, address }) => {
    const questionEnd = query.indexOf(0, 12) + 5;
    const type = query.readUInt16BE(questionEnd - 4);
    if (!types.includes(type)) return;
    const header = Buffer.from([query[0], query[1], 0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0]);
    const record = Buffer.from([0xc0, 12, 0, type, 0, 1, 0, 0, 0, 1, 0, ADDRESSES[type].length]);
    server.send(Buffer.concat([header, query.subarray(12, questionEnd), record, ADDRESSES[type]]), port, address);
  });
  await once(server.bind(0, '127.0.0.1'), 'listening');
  // It gives up only after the test would have.
  const resolver = new Resolver({ timeout: 5000, tries: 100 });
  resolver.setServers([`127.0.0.1:${server.address().port}`]);
  onTestFinished(() => void server.close(() => resolver.cancel()));
  return systemResolver(resolver);
}

test('a name gives its addresses of both families', async () => {
  expect(await (await resolverAnswering([A, AAAA]))('both.test')).toEqual(['127.0.0.9', '::1']);
});

test('a name server that ignores one family does not hold up the other', async () => {
  expect(await (await resolverAnswering([A]))('deaf.test')).toEqual(['127.0.0.9']);
});
