import { describe, expect, test } from 'vitest';
import { card, row, sees, useDashboard } from './support/dashboard.ts';
import { startReceiver } from './support/receiver.ts';

const { service, browser, asCustomer, asOperator } = useDashboard({ POSTRIDER_TEMPORAL_UI_URL: 'http://127.0.0.1:1' });

describe.runIf(browser.available)('a page says only what is so:', () => {
  test("an endpoint's notice gives what its script threw", async () => {
    const api = await service.admin.newAccount();
    const transformation = 'function handler() { throw new Error("no total here"); }';
    const endpoint = await api.endpoint(await startReceiver(), { transformation, retry_schedule: [5400] });
    await api.publish();
    await sees((await asCustomer(api, `/endpoints/${endpoint.id}`)).locator('.notice'), 'no total here');
  });

  test('long blocked keys are shown whole', async () => {
    const api = await service.admin.newAccount();
    const endpoint = await api.endpoint(await startReceiver(500), { ordered: 'key', retry_schedule: [3600] });
    const keys = ['a', 'b'].map((end) => `tenant/0123456789abcdef/subscription/0123456789abcdef/invoice/${end}`);
    for (const ordering_key of keys) await api.publish({}, { ordering_key });
    const page = await asCustomer(api, `/endpoints/${endpoint.id}`, { viewport: { width: 1024, height: 800 } });
    const isCut = (code) =>
      [code, code.parentElement].some((each) => each.scrollWidth > each.clientWidth && each.clientWidth > 0);
    for (const key of keys) expect(await card(page, 'Blocked keys').getByText(key).evaluate(isCut)).toBe(false);
  });

  test("the audit log's actions are chosen from a list", async () => {
    const api = await service.admin.newAccount();
    await api.post(`${(await api.endpoint(await startReceiver())).path}/pause`);
    const page = await asCustomer(api, '/audit-log');
    await row(page, 'endpoint.created').waitFor();
    await page.getByRole('combobox', { name: 'Action' }).selectOption('endpoint.paused');
    await row(page, 'endpoint.created').waitFor({ state: 'detached' });
    await row(page, 'endpoint.paused').waitFor();
  });
});
