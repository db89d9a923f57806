import { createSocket } from 'node:dgram';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import ipaddr from 'ipaddr.js';
import { onTestFinished } from 'vitest';
import { systemResolver } from '../../src/wire/resolver.ts';

export const [A, CNAME, AAAA] = [1, 5, 28];
/** A pointer to the name in the question. */
const ASKED_NAME = Buffer.from([0xc0, 12]);
export const TARGET = Buffer.from('\x06target\x04test\x00');

export const record = (type, data, name = ASKED_NAME) =>
  Buffer.concat([name, Buffer.from([0, type, 0, 1, 0, 0, 0, 0, 0, data.length]), data]);
export const address = (text, name) =>
  record(text.includes(':') ? AAAA : A, Buffer.from(ipaddr.parse(text).toByteArray()), name);
export const alias = () => record(CNAME, TARGET);

export const unknownToSystem = () => Promise.reject(Object.assign(new Error('unknown'), { code: 'ENOTFOUND' }));

/**
 * The real resolver, asking only a name server on loopback. `answer` gets the question's type, and gives nothing to
 * stay silent, or `{ records, code, count, afterMs }`.
 */
export async function resolverWith(answer, { timeout = 5000, ...options } = {}) {
  const timers = [];
  const server = createSocket('udp4', (query, from) => {
    const questionEnd = query.indexOf(0, 12) + 5;
    const reply = answer(query.readUInt16BE(questionEnd - 4));
    if (!reply) return;
    const { records = [], code = 0, count = records.length, afterMs = 0 } = reply;
    const header = Buffer.from([query[0], query[1], 0x81, 0x80 + code, 0, 1, 0, count, 0, 0, 0, 0]);
    const packet = Buffer.concat([header, query.subarray(12, questionEnd), ...records]);
    timers.push(setTimeout(() => server.send(packet, from.port, from.address), afterMs));
  });
  await once(server.bind(0, '127.0.0.1'), 'listening');
  const dns = new Resolver({ timeout, tries: 1 });
  dns.setServers([`127.0.0.1:${server.address().port}`]);
  onTestFinished(() => {
    dns.cancel();
    timers.forEach(clearTimeout);
    server.close();
  });
  return systemResolver({ dns, hosts: async () => undefined, system: unknownToSystem, ...options });
}
