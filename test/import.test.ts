import { Svix, Webhook } from 'svix';
import { expect, onTestFinished, test } from 'vitest';
import { builtFile } from '../src/model/built-file.ts';
import { startCommand } from './support/command.ts';
import { startSite } from './support/dashboard.ts';
import { ADMIN_KEY, newInstallation } from './support/installation.ts';
import { startReceiver } from './support/receiver.ts';
import { runService, useService } from './support/service.ts';

const service = useService();
const clientAt = ({ url }) => new Svix(ADMIN_KEY, { serverUrl: url });

async function runImport(from, token, ...flags) {
  const command = [process.execPath, builtFile('cli.js'), 'import', 'svix', '--from', from, '--token', token, ...flags];
  const result = await startCommand(command, { env: { POSTRIDER_URL: service.url, POSTRIDER_KEY: ADMIN_KEY } }).ended;
  return flags.includes('--json') ? JSON.parse(result.stdout || JSON.stringify(result)) : result;
}

test('copies another Postrider whole, and a second run takes over just what changed', async () => {
  const installation = newInstallation({}, { mayBeUsed: true });
  const source = await runService(installation.env, { only: 'api' });
  onTestFinished(() => source.stop().then(installation.drop));
  const [there, here, receiver] = [clientAt(source), clientAt(service), await startReceiver()];
  await there.eventType.create({
    name: 'paid',
    description: 'Paid.',
    archived: true,
    schemas: { 1: { type: 'object' } },
  });
  const app = await there.application.create({
    name: 'Acme',
    uid: 'acme',
    metadata: { plan: 'pro' },
    throttleRate: 50,
  });
  const fields = {
    url: receiver.url,
    uid: 'main',
    channels: ['eu'],
    filterTypes: ['paid'],
    throttleRate: 9,
    metadata: { a: 'b' },
  };
  const { id } = await there.endpoint.create('acme', { ...fields, headers: { 'X-Tenant': 'acme' } });
  await there.endpoint.patchTransformation('acme', id, {
    enabled: true,
    code: 'const handler = (w) => ({ ...w, payload: [w.payload] })',
  });
  const off = await there.endpoint.create('acme', { url: receiver.url, disabled: true });

  expect(await runImport(source.url, ADMIN_KEY, '--dry-run', '--json')).toMatchObject({
    counts: { endpoints: { created: 2 } },
  });
  expect((await here.application.list()).data).toEqual([]);
  expect(await runImport(source.url, ADMIN_KEY)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('endpoints: 2 created'),
  });
  const undated = ({ createdAt: _, updatedAt: __, ...rest }) => rest;
  for (const read of [
    (svix) => svix.application.get(app.id),
    (svix) => svix.eventType.get('paid'),
    (svix) => svix.endpoint.get('acme', id),
    (svix) => svix.endpoint.get('acme', off.id),
  ])
    expect(undated(await read(here))).toEqual(undated(await read(there)));

  await there.endpoint.rotateSecret('acme', id, {});
  await there.endpoint.patch('acme', id, { description: 'Changed' });
  expect(await runImport(source.url, ADMIN_KEY, '--json')).toMatchObject({
    counts: {
      'event types': { unchanged: 1 },
      applications: { unchanged: 1 },
      endpoints: { created: 0, updated: 1, unchanged: 1 },
    },
    problems: [],
  });
  await here.message.create('acme', { eventType: 'paid', payload: { n: 1 }, channels: ['eu'] });
  const [{ text, headers }] = await receiver.gets(1);
  expect(new Webhook((await there.endpoint.getSecret('acme', id)).key).verify(text, headers)).toEqual([{ n: 1 }]);
  expect(headers['x-tenant']).toBe('acme');
});

test('follows pages, obeys a 429, and imports disabled what would not work as before', async () => {
  const receiver = await startReceiver();
  const endpoints = [
    { id: 'ep_withheld', url: receiver.url, rateLimit: 3 },
    { id: 'ep_plain', url: 'http://plain.test/hooks' },
    { id: 'ep_keypair', url: receiver.url },
    { id: 'ep_login', url: receiver.url.replace('//', '//me:p%40ss@') },
  ];
  const times = {};
  const port = await startSite(({ url, headers }, response) => {
    const answer = (status, body, more) =>
      response.writeHead(status, { 'Content-Type': 'application/json', ...more }).end(JSON.stringify(body));
    const { pathname, searchParams } = new URL(url, 'http://svix');
    const from = Number(searchParams.get('iterator'));
    const page = (rows) =>
      answer(200, { data: rows.slice(from, from + 2), iterator: `${from + 2}`, done: from + 2 >= rows.length });
    if (headers.authorization !== 'Bearer token')
      return answer(401, { code: 'authentication_failed', detail: 'Invalid token' });
    if (pathname.endsWith('/app') && !times.refused) {
      times.refused = Date.now();
      return answer(429, { code: 'rate_limit', detail: 'Slow down' }, { 'Retry-After': '1' });
    }
    if (times.refused) times.next ??= Date.now();
    if (pathname.endsWith('/event-type')) return page([]);
    if (pathname.endsWith('/app')) return page([{ id: 'app_1', name: 'One' }]);
    if (pathname.endsWith('app_1/endpoint')) return page(endpoints);
    if (pathname.endsWith('/secret'))
      return answer(200, { key: `${url.includes('keypair') ? 'whsk_' : ''}${'A'.repeat(32)}` });
    if (pathname.endsWith('/headers'))
      return answer(200, { headers: {}, sensitive: url.includes('withheld') ? ['x-api-key'] : [] });
    return answer(404, { code: 'not_found', detail: 'Not found' });
  });
  const from = `http://127.0.0.1:${port}`;
  expect(await runImport(from, 'wrong')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('401. Invalid token'),
  });

  const { code, stdout } = await runImport(from, 'token');
  expect(code).toBe(1);
  expect(times.next - times.refused).toBeGreaterThan(950);
  expect(stdout).toMatch(/ep_keypair: .*Rotate its secret.*\n.*ep_plain: .*https.*\n.*ep_withheld: .*x-api-key/);
  const here = clientAt(service);
  const enabled = async () =>
    (await here.endpoint.list('app_1')).data.filter(({ disabled }) => !disabled).map(({ id }) => id);
  expect(await enabled()).toEqual(['ep_login']);
  await here.message.create('app_1', { eventType: 'a', payload: {} });
  expect((await receiver.gets(1))[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
  await expect(here.endpoint.patch('app_1', 'ep_plain', { disabled: false })).rejects.toMatchObject({ code: 422 });

  await here.endpoint.patchHeaders('app_1', 'ep_withheld', { headers: { 'X-Api-Key': 'by hand' } });
  endpoints.pop();
  expect((await runImport(from, 'token', '--json')).counts.endpoints).toMatchObject({ created: 0 });
  expect(await enabled()).toEqual(['ep_withheld']);
  expect(await service.admin.on('app_1').get('/v1/webhook_endpoints/ep_withheld')).toMatchObject({
    imported_id: 'ep_withheld',
    rate_limit: 3,
  });
});
