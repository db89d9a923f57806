import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import run from '../src/wire/transform/thread.ts';
import { startReceiver } from './support/receiver.ts';
import { useService } from './support/service.ts';
import { signersOf } from './support/signatures.ts';

const handler = (body) => `function handler(webhook) {\n${body};\nreturn webhook;\n}`;

describe('the sandbox', () => {
  const input = { eventType: 'a.b', payload: '{}', url: 'https://a.test/', time: 5000, seed: [1, 2, 3, 4] };
  const apply = (body, more) => run({ script: handler(body), input: { ...input, ...more } });
  const payloadOf = async (body, more) => (await apply(body, more)).output.payload;

  test('reaches nothing outside, and keeps nothing from one run to the next', async () => {
    const look =
      'webhook.payload = [typeof require, typeof process, typeof fetch, typeof std, typeof left, typeof [].left].join()';
    await apply('globalThis.left = Array.prototype.left = 1');
    expect(await payloadOf(look)).toBe(`"${Array(6).fill('undefined')}"`);
  });

  test('takes its clock and random numbers from the event', async () => {
    const script = 'webhook.payload = [Date.now(), +new Date(), +new Date(7), Math.random()]';
    const first = await payloadOf(script);
    expect(first).toMatch(/^\[5000,5000,7,\d/);
    expect(await payloadOf(script)).toBe(first);
    expect(await payloadOf(script, { seed: [4, 3, 2, 9] })).not.toBe(first);
  });

  test('keeps the digits of numbers that a script leaves alone or moves', async () => {
    const number = fc.stringMatching(/^-?(0|[1-9]\d{0,21})(\.\d{1,20})?(e-?\d{1,2})?$/);
    await fc.assert(
      fc.asyncProperty(number, number, async (one, other) => {
        const payload = `{"a":${one},"b":[${other},"${one}"]}`;
        expect(await payloadOf('webhook.payload.c = 1', { payload })).toBe(`${payload.slice(0, -1)},"c":1}`);
      }),
      { seed: 17, numRuns: 60 },
    );
    const moved = 'webhook.payload = { key: webhook.payload.id, text: `#` + webhook.payload.id }';
    expect(await payloadOf(moved, { payload: '{"id":1234567890123456789}' })).toBe(
      '{"key":1234567890123456789,"text":"#1234567890123456789"}',
    );
  });

  test.each([
    ['while (true) try { for (;;); } catch {}', /too long/],
    ['const all = []; for (;;) all.push(new ArrayBuffer(1 << 22))', /memory/],
    ['(function deep() { deep() })()', /stack|nesting/],
    ['webhook.payload = "x".repeat(3 << 20)', /2 MiB/],
    ['webhook.payload.a.b', /TypeError.* on line 2/],
    ['return', /must return the webhook/],
  ])('ends a script that does this, and goes on working: %s', async (body, problem) => {
    expect((await apply(body)).problem).toMatch(problem);
    expect(await payloadOf('')).toBe('{}');
  });
});

describe.concurrent('an endpoint with a transformation', () => {
  const service = useService({ POSTRIDER_ENDPOINT_DEFAULTS: '{"workflow_per": "failure", "format": "raw"}' });

  test('gets what the script made, signed, and the same on a retry; a cancelled one is skipped', async () => {
    const api = await service.admin.newAccount();
    const receiver = await startReceiver([500]);
    const transformation = handler(`webhook.cancel = webhook.payload === 2; webhook.url += '/' + webhook.eventType;
      webhook.headers['X-Number'] = webhook.payload; webhook.payload = { luck: Math.random(), at: Date.now() }`);
    const endpoint = await api.endpoint(receiver, { transformation, retry_schedule: [1] });
    await api.publishNumbers(3);
    const [{ id }] = await api.logBecomes(endpoint, ['sent', 'skipped', 'sent']);
    const [first, again, third] = receiver.requests;
    expect(third).toMatchObject({ url: '/hooks/order.created', headers: { 'x-number': '3' } });
    expect(again.text).toBe(first.text);
    expect(third.json.luck).not.toBe(first.json.luck);
    expect(signersOf(third, [endpoint.secret])).toEqual([endpoint.secret]);
    expect((await api.get(`/v1/deliveries/${id}/request`)).body).toBe(first.text);
  });

  test('keeps the event when the script throws, and sends it once that is mended', async () => {
    const api = await service.admin.newAccount();
    const receiver = await startReceiver();
    const endpoint = await api.endpoint(receiver, {
      transformation: handler('throw new Error("no")'),
      retry_schedule: [3600],
    });
    await api.publish(7);
    const [{ id }] = await api.logBecomes(endpoint, ['retrying']);
    expect((await api.get(`/v1/deliveries/${id}`)).attempts).toMatchObject([
      { error: 'transformation', error_message: expect.stringContaining('Error: no, on line 2') },
    ]);
    await api.patch(endpoint.path, { transformation: null });
    await api.post(`/v1/deliveries/${id}/retry`);
    expect((await receiver.gets(1))[0].text).toBe('7');
  });

  test('is refused a script that does not compile, and cannot leave its origin or set a reserved header', async () => {
    const api = await service.admin.newAccount();
    const endpoint = await api.endpoint(await startReceiver());
    expect(await api.refusal('PATCH', endpoint.path, { transformation: handler('let = = 1') })).toMatchObject({
      status: 422,
      message: expect.stringMatching(/SyntaxError.* on line 2/),
    });
    const errorOf = async (body) =>
      (await api.post(`${endpoint.path}/try_transformation`, { transformation: handler(body) })).error;
    expect(await errorOf('webhook.url = "https://other.test/"')).toMatch(/not its origin/);
    expect(await errorOf('webhook.url += "@other.test"')).toBe(null);
    expect(await errorOf('webhook.headers.Host = "other.test"')).toMatch(/Host/);
    expect(await errorOf('webhook.headers["X-A"] = "a\\r\\nX-B: b"')).toMatch(/X-A/);
  });
});
