import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { compileFilter } from '../src/model/filter.ts';
import { Candidate, compileSubscription, FilterBudget } from '../src/model/subscription.ts';
import { numbers } from './support/api.ts';
import { useService } from './support/service.ts';

const service = useService();
const matches = (filter, data) => compileFilter(filter)(data, () => {});

test('filters agree with MongoDB', async () => {
  const scalar = fc.constantFrom(0, 1, 2.5, 'a', 'b', true, null);
  const { value, object } = fc.letrec((tie) => ({
    // MongoDB's treatment of a list directly in a list is its own, and not promised here.
    item: fc.oneof({ maxDepth: 2 }, scalar, tie('object')),
    value: fc.oneof(tie('item'), fc.array(tie('item'), { maxLength: 3 })),
    object: fc.record({ x: tie('value'), y: tie('value') }, { requiredKeys: [], noNullPrototype: true }),
  }));
  const path = fc.array(fc.constantFrom('x', 'y'), { minLength: 1, maxLength: 3 }).map((names) => names.join('.'));
  const one = (name, operand) => fc.tuple(name, operand).map((entry) => Object.fromEntries([entry]));
  const comparison = fc.oneof(
    one(fc.constantFrom('$eq', '$ne'), fc.oneof(scalar, value)),
    one(fc.constantFrom('$gt', '$gte', '$lt', '$lte'), fc.constantFrom(0, 1, 'a')),
    one(fc.constantFrom('$in', '$nin'), fc.array(scalar, { maxLength: 3 })),
  );
  const { query } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 2 },
      comparison,
      one(fc.constant('$exists'), fc.boolean()),
      one(fc.constant('$not'), comparison),
      one(fc.constant('$elemMatch'), fc.oneof(comparison, one(path, tie('condition')))),
    ),
    query: fc.oneof(
      { maxDepth: 2 },
      one(path, fc.oneof(scalar, tie('condition'))),
      one(fc.constantFrom('$and', '$or'), fc.array(tie('query'), { minLength: 1, maxLength: 2 })),
    ),
  }));
  const documents = fc.sample(object, { seed: 2, numRuns: 150 });
  const oracle = service.db.collection('oracle');
  await oracle.insertMany(documents.map((document, _id) => ({ _id, ...document })));

  const property = fc.asyncProperty(query, async (filter) => {
    const expected = await oracle.find(filter, { projection: { _id: 1 }, batchSize: 200 }).toArray();
    const found = documents.filter((document) => matches(filter, document));
    expect(found).toEqual(expected.map(({ _id }) => documents[_id]));
  });
  await fc.assert(property, { seed: 3, numRuns: 250 });
});

test.each([
  [{ 'items.1.sku': 'b' }, '{"items":[{"sku":"a"},{"sku":"b"}]}', true],
  [{ $not: { a: 1 } }, '{"a":1}', false],
  [{ a: { x: 1, y: 2 } }, '{"a":{"y":2,"x":1}}', true],
  [{ 'constructor.name': 'Object' }, '{}', false],
  [{ 'a.length': 1 }, '{"a":"x"}', false],
  [{ toString: { $exists: true } }, '{}', false],
  [JSON.parse('{"__proto__.k":1}'), '{"__proto__":{"k":1}}', true],
  [{ a: { $exists: false } }, '7', true],
])('%j on %s is %s', (filter, data, expected) => {
  expect(matches(filter, JSON.parse(data))).toBe(expected);
});

test('a test that would take too long is stopped and counts as a match, while cheap ones stay exact', () => {
  const event = new Candidate('a', Buffer.from(JSON.stringify({ list: Array(200_000).fill(0) })));
  const matcher = (filter) => compileSubscription({ events: null, filter: JSON.stringify(filter) });
  const budget = new FilterBudget();
  expect(matcher({ list: 1 })(event, budget)).toBe(false);
  const costly = matcher({ list: { $in: numbers(500) } });
  for (let endpoint = 0; endpoint < 500; endpoint++) expect(costly(event, budget)).toBe(true);
  expect(matcher({ other: 1 })(event, budget)).toBe(false);
});

describe('through the API', () => {
  test.each([
    [{ $where: 'sleep(1000)' }, /\$where/],
    [{ a: { $in: [{ $regex: 'x' }] } }, /plain values/],
    [{ a: { $regex: '(a+)+$' } }, /\$regex/],
    [{ a: { $in: 1 } }, /list after \$in/],
    [{ a: { $gt: 1, b: 2 } }, /mixes/],
    [{ $or: [] }, /list of tests/],
    [{ 'a..b': 1 }, /empty name/],
    [[], /object/],
    [{ a: 'x'.repeat(4096) }, /4 KiB/],
    [JSON.parse(`${'{"$not":'.repeat(20)}{}${'}'.repeat(20)}`), /deep/],
  ])('filter %# is a 422 that names the cause', async (filter, cause) => {
    const refusal = { status: 422, field: 'filter', message: expect.stringMatching(cause) };
    expect(
      await service.admin.refusal('POST', '/v1/webhook_endpoints', { url: 'http://127.0.0.1:1', filter }),
    ).toMatchObject(refusal);
    expect(await service.admin.refusal('POST', '/api/v1/alerts', { name: 'a', channel: 'page', filter })).toMatchObject(
      refusal,
    );
  });

  test('an account holds 500 endpoints and 500 alerts, publishing reads them once, and a batch for too many is refused', async () => {
    const api = service.admin;
    const filter = { n: 0 };
    const endpoint = await api.endpoint({ url: 'http://127.0.0.1:1' }, { filter });
    const alert = await api.post('/api/v1/alerts', { name: 'a', channel: 'page', filter });
    // Copied in storage: a thousand calls would take longer than the rest of this file.
    for (const [collection, id] of [
      ['endpoints', endpoint.id],
      ['alerts', alert.id],
    ]) {
      const { dueAt: _, ...row } = await service.db.collection(collection).findOne({ _id: id });
      const copies = numbers(499).map((n) => ({
        ...row,
        _id: `${id}-${n}`,
        filter: JSON.stringify({ n }),
        stalled: true,
      }));
      await service.db.collection(collection).insertMany(copies);
    }
    expect(await api.refusal('POST', '/v1/webhook_endpoints', { url: endpoint.url })).toMatchObject({ status: 409 });
    expect(await api.refusal('POST', '/api/v1/alerts', { name: 'a', channel: 'page' })).toMatchObject({ status: 409 });

    const { endpoints, alerts } = service.engine.store;
    const reads = [vi.spyOn(endpoints, 'routable'), vi.spyOn(alerts, 'all')];
    for (const n of numbers(10)) {
      const { id } = await api.publish({ n });
      expect(await api.get(`/v1/events/${id}`)).toMatchObject({ queued_for: [`${endpoint.id}-${n}`] });
    }
    for (const read of reads) expect(read).toHaveBeenCalledOnce();
    expect(await api.list(`/api/v1/alerts/${alert.id}-7/events`)).toMatchObject([{ data: { n: 7 } }]);

    for (const collection of ['endpoints', 'alerts']) {
      await service.db.collection(collection).updateMany({ _id: /-\d{1,3}$/ }, { $set: { filter: null } });
    }
    await api.put('/api/v1/connection', { webhook_url: endpoint.url });
    const events = numbers(1000).map((data) => ({ type: 'to.all', data }));
    expect(await api.refusal('POST', '/v1/events/batch', { events })).toMatchObject({ status: 422, field: 'events' });
  });
});
