import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { makeCertificates } from './support/certificates.ts';
import { eventually } from './support/eventually.ts';
import { startReceiver } from './support/receiver.ts';
import { runService, useService } from './support/service.ts';

const certificates = makeCertificates('tls.test');
const service = useService(
  { POSTRIDER_ENDPOINT_DEFAULTS: '{"workflow_per":"failure","retry_schedule":[3600]}' },
  { ca: certificates.ca },
);

async function publishTo(receiver, fields) {
  const api = await service.admin.newAccount();
  const endpoint = await api.endpoint(receiver, fields);
  await api.publish(1);
  return { api, endpoint };
}

describe.concurrent('answers', () => {
  test('any 2xx is success after one request', async () => {
    const receiver = await startReceiver([202, 204, 200, 299]);
    const { api, endpoint } = await publishTo(receiver);
    await api.publishNumbers(3, 2);
    await api.logBecomes(
      endpoint,
      [202, 204, 200, 299].map((response_code) => ({ status: 'sent', response_code })),
    );
    expect(receiver.data()).toEqual([1, 2, 3, 4]);
  });

  test('a redirect is a failure, and is not followed', async () => {
    const statuses = [301, 302, 303, 307, 308];
    const elsewhere = await startReceiver();
    const receiver = await startReceiver(
      ({ json }, response) => void response.writeHead(statuses[json.data - 1], { Location: elsewhere.url }).end(),
    );
    const { api, endpoint } = await publishTo(receiver, { retry_schedule: [], on_exhausted: 'continue' });
    await api.publishNumbers(4, 2);
    await api.logBecomes(
      endpoint,
      statuses.map((response_code) => ({ status: 'failed', error: 'redirect', response_code })),
    );
    expect(elsewhere.connections).toBe(0);
  });

  test.each([
    ['streams for ever', 'x'.repeat(1000), 1, /^x{4096}$/],
    ['sends a byte a second', 'y', 1000, /^y+$/],
  ])('a 200 that %s is sent, and its socket is closed', async (_, chunk, everyMs, kept) => {
    let closed;
    const receiver = await startReceiver((_request, response) => {
      response.writeHead(200).write(chunk);
      const timer = setInterval(() => response.write(chunk), everyMs);
      closed = once(response, 'close').then(() => clearInterval(timer));
    });
    const { api, endpoint } = await publishTo(receiver);
    const [{ id }] = await api.logBecomes(endpoint, [{ status: 'sent', tries: 1 }]);
    await closed;
    expect((await api.get(`/v1/deliveries/${id}`)).attempts[0].response_body).toMatch(kept);
  });

  test('a connection that is dropped is a connection error', async () => {
    const { api, endpoint } = await publishTo(await startReceiver((_, response) => void response.destroy()));
    await api.logBecomes(endpoint, [{ status: 'retrying', error: 'connection', response_code: null }]);
  });

  test.each(
    [
      ['HTTP/1.1 100 Continue\r\n\r\n', '100 Continue'],
      ['220 mail.test ready\r\n', 'not valid HTTP'],
      [`HTTP/1.1 200 OK\r\nX-Big: ${'x'.repeat(70_000)}\r\n\r\n`, '64 KiB'],
    ].map(([bytes, words]) => ({ bytes, words })),
  )('an answer that cannot be read is explained: $words', async ({ bytes, words }) => {
    const { api, endpoint } = await publishTo(await startReceiver((_, response) => void response.socket.end(bytes)));
    await api.logBecomes(endpoint, [{ error: 'connection', error_message: expect.stringContaining(words) }]);
  });

  test('path, query and custom headers arrive as given, and no reply or log shows their values, even echoed', async () => {
    const receiver = await startReceiver(
      ({ headers }, response) => void response.end(`token ${headers.authorization.slice(7)} ok`),
    );
    const headers = { AUTHORIZATION: 'Bearer header-secret' };
    const { api, endpoint } = await publishTo({ url: `${receiver.url}/../a%2Fb?x=1&x=2` }, { headers });
    const [request] = await receiver.gets(1);
    expect(request).toMatchObject({
      url: '/hooks/../a%2Fb?x=1&x=2',
      headers: { authorization: 'Bearer header-secret' },
    });

    const [{ id }] = await api.logBecomes(endpoint, ['sent']);
    const shown = [
      endpoint,
      await api.get(endpoint.path),
      await api.get(`/v1/deliveries/${id}/request`),
      service.logLines,
    ];
    expect((await api.get(`/v1/deliveries/${id}`)).attempts[0].response_body).toBe('token ************* ok');
    expect(endpoint.headers).toEqual({ AUTHORIZATION: null });
    expect(JSON.stringify(shown)).not.toContain('header-secret');
    expect(await service.collectionsHolding('header-secret')).toEqual([]);
    expect(await service.collectionsHolding(endpoint.secret)).toEqual([]);
    expect(shown[2].body).toBe(request.text);
  });

  test('custom headers do not follow the URL to another origin', async () => {
    const [first, second] = [await startReceiver(), await startReceiver()];
    const api = await service.admin.newAccount();
    const endpoint = await api.endpoint(first, { headers: { 'X-Token': 'secret' } });
    expect(await api.patch(endpoint.path, { url: `${first.url}/2` })).toMatchObject({ headers: { 'X-Token': null } });
    expect(await api.refusal('PATCH', endpoint.path, { url: second.url })).toMatchObject({
      status: 422,
      field: 'headers',
    });
    await api.patch(endpoint.path, { url: second.url, headers: {} });
    await api.post(`${endpoint.path}/test`);
    expect(second.requests[0].headers).not.toHaveProperty('x-token');
  });

  test.each([
    { 'Content-Length': '1' },
    { 'pOSTRIDER-sIGNATURE': 'x' },
    { 'Webhook-Id': 'x' },
    { Host: 'x' },
    { 'Transfer-Encoding': 'chunked' },
    { 'X Name': 'x' },
    { 'X-Name': 'a\r\nX-Other: b' },
    { 'X-Name': 5 },
    { 'X-Name': 'a', 'x-name': 'b' },
  ])('the headers %j are refused', async (headers) => {
    const refusal = await service.admin
      .on('default')
      .refusal('POST', '/v1/webhook_endpoints', { url: 'http://127.0.0.1:1', headers });
    expect(refusal).toMatchObject({ status: 422, code: 'invalid', field: expect.stringMatching(/^headers/) });
  });
});

describe.concurrent('destinations', () => {
  test('a password in a URL is refused, and is in no reply or log', async () => {
    const reply = await service.admin
      .on('default')
      .call('POST', '/v1/webhook_endpoints', { url: 'https://user:hunter2@127.0.0.1/' });
    expect(reply).toMatchObject({
      status: 422,
      body: { error: { code: 'destination_refused', message: expect.stringContaining('headers') } },
    });
    expect(reply.text + service.logLines.join('')).not.toContain('hunter2');
  });

  test('an IPv6 literal is delivered to while loopback is allowed, and refused when it is not', async () => {
    const receiver = await startReceiver(200, { host: '::1' });
    const { api, endpoint } = await publishTo(receiver);
    await api.logBecomes(endpoint, ['sent']);

    const strict = await runService({ ...service.env, POSTRIDER_ALLOW_DESTINATIONS: '' }, { only: 'api' });
    const result = await strict.admin.on(api.accountId).post(`${endpoint.path}/test`).finally(strict.stop);
    expect(result).toMatchObject({ delivered: false, error_code: 'destination_refused' });
    expect(receiver.connections).toBe(1);
  });

  test('one attempt falls back to the address that works', async () => {
    const receiver = await startReceiver();
    service.names['dual.test'] = ['::1', '127.0.0.1'];
    const { api, endpoint } = await publishTo({ url: `http://dual.test:${receiver.port}/` });
    await api.logBecomes(endpoint, [{ status: 'sent', tries: 1 }]);
  });

  test('the resolver failing once costs one attempt', async () => {
    const receiver = await startReceiver();
    let lookups = 0;
    service.names['flaky.test'] = () => (++lookups === 2 ? Promise.reject({ code: 'ESERVFAIL' }) : ['127.0.0.1']);
    const { api, endpoint } = await publishTo({ url: `http://flaky.test:${receiver.port}/` }, { retry_schedule: [1] });
    const [{ id }] = await api.logBecomes(endpoint, ['sent']);
    expect((await api.get(`/v1/deliveries/${id}`)).attempts).toMatchObject([{ error: 'dns' }, { error: null }]);
  });

  test('a lookup that outlasts the timeout sends nothing when it does answer', async () => {
    const receiver = await startReceiver();
    service.names['slow.test'] = ['127.0.0.1'];
    const api = await service.admin.newAccount();
    const endpoint = await api.endpoint({ url: `http://slow.test:${receiver.port}/` }, { timeout_seconds: 1 });
    let answer;
    service.names['slow.test'] = () => new Promise((resolve) => (answer = resolve));
    expect(await api.post(`${endpoint.path}/test`)).toMatchObject({ error_code: 'timeout' });
    answer(['127.0.0.1']);
    await eventually(() => receiver.connections).toBeGreaterThan(0);
    await api.get(endpoint.path);
    expect(receiver.requests).toEqual([]);
  });

  test('a good certificate is accepted', async () => {
    const receiver = await startReceiver(200, { tls: certificates.good });
    service.names['tls.test'] = ['127.0.0.1'];
    const { api, endpoint } = await publishTo({ url: `https://tls.test:${receiver.port}/` });
    await api.logBecomes(endpoint, ['sent']);
  });

  test.each([
    ['withoutIntermediate', /intermediate/],
    ['selfSigned', /self-signed/],
    ['forAnotherHost', /another host/],
  ])('a certificate that is %s is a tls error, retried on schedule', async (kind, words) => {
    const receiver = await startReceiver(200, { tls: certificates[kind] });
    service.names['tls.test'] = ['127.0.0.1'];
    const { api, endpoint } = await publishTo(
      { url: `https://tls.test:${receiver.port}/` },
      { retry_schedule: [1, 3600] },
    );
    await api.logBecomes(endpoint, [
      { status: 'retrying', tries: 2, error: 'tls', error_message: expect.stringMatching(words) },
    ]);
    expect(receiver.requests).toEqual([]);
  });
});
