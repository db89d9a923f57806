import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, test } from 'vitest';
import { killCommands, startCommand } from './support/command.ts';
import { eventually } from './support/eventually.ts';
import { useService } from './support/service.ts';
import { sign } from './support/sign.ts';

const service = useService();
afterAll(killCommands);

const SECRET = 'whsec_the-secret-of-the-examples';

const skipsPython = spawnSync('python3', ['--version']).status !== 0 && !process.env.CI;
if (skipsPython) console.warn('python3 is not installed, so the Python examples are NOT tested.');

describe.concurrent.each([
  ['timestamped-receiver.js', process.execPath, 'timestamped', 'event'],
  ['timestamped_receiver.py', 'python3', 'timestamped', 'event'],
  ['sha256-receiver.js', process.execPath, 'sha256', 'batch'],
  ['sha256_receiver.py', 'python3', 'sha256', 'batch'],
])('%s', (name, program, signature, format) => {
  async function startExample() {
    const file = fileURLToPath(new URL(`../examples/${name}`, import.meta.url));
    const example = startCommand([program, file], { env: { WEBHOOK_SECRET: SECRET, PORT: '0' } });
    const printed = () => [...example.output.stdout.matchAll(/^Verified (.*)\n/gm)].map(([, json]) => JSON.parse(json));
    return { url: await example.says(/Listening on (\S+)\n/), data: () => printed().map(({ data }) => data) };
  }

  const testExample = test.skipIf(skipsPython && program === 'python3');

  testExample('prints each real delivery once, through a repeat and a rotation', async () => {
    const api = await service.admin.newAccount();
    const example = await startExample();
    const endpoint = await api.endpoint(example, { format, signature, secret: SECRET });
    await api.publish({ name: 'Zoë ✓' });
    const [first] = await api.logBecomes(endpoint, ['sent']);
    await api.post(`/v1/deliveries/${first.id}/replay`);
    await api.logBecomes(endpoint, ['sent', 'sent']);
    // Its secret is then the second of two.
    if (signature === 'timestamped') await api.post(`${endpoint.path}/rotate`);
    await api.publish(2);

    await eventually(example.data).toEqual([{ name: 'Zoë ✓' }, 2]);
    expect(await api.post(`${endpoint.path}/test`)).toMatchObject({ delivered: true });
  });

  testExample('refuses a request that is forged, altered, stale or unsigned', async () => {
    const example = await startExample();
    const bodyOf = (data) => JSON.stringify({ id: 'evt_1', data, alert: null, events: [{ id: 1, data }] });
    const post = async (body, headers) => (await fetch(example.url, { method: 'POST', body, headers })).status;
    const signed = (body, { secret = SECRET, age = 0 } = {}) => {
      const timestamp = Math.floor(Date.now() / 1000) - age;
      return sign(signature, { brand: 'Postrider', id: '', timestamp, body: Buffer.from(body), secrets: [secret] });
    };
    const bad = bodyOf('bad');
    const junk = Object.fromEntries(Object.entries(signed(bad)).map(([header, value]) => [header, `é${value}`]));
    const forgeries = [{ secret: 'another' }, { age: 400 }, { age: -400 }].map((how) => signed(bad, how));
    for (const headers of [...forgeries, signed(bodyOf('other')), junk, {}]) expect(await post(bad, headers)).toBe(401);

    expect(await post(bodyOf('good'), signed(bodyOf('good'), { age: 200 }))).toBe(204);
    await eventually(example.data).toEqual(['good']);
  });
});
