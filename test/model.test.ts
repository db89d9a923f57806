import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { eventually } from './support/eventually.ts';
import { startReceiver } from './support/receiver.ts';
import { useService } from './support/service.ts';

const service = useService();
const OPEN = ['pending', 'retrying', 'held'];

/** An ordered endpoint as the manual describes it. Waits are an hour long, so only commands move it. */
class Model {
  published = 0;
  queue = [];
  log = [];
  seen = [];
  answer = 200;
  pausedReason = null;
  deleted = false;
  settings = { enabled: true, on_exhausted: 'pause', retry_schedule: [3600] };

  get open() {
    return this.log.find(({ status }) => OPEN.includes(status));
  }

  get sending() {
    return this.settings.enabled && !this.pausedReason && !this.deleted;
  }

  endAll(status) {
    if (this.open) this.open.status = status;
    this.log.push(...this.queue.splice(0).map((data) => ({ data, status, tries: 0 })));
  }

  resume(from) {
    if (!this.pausedReason) return;
    this.pausedReason = null;
    if (from === 'now') this.endAll('skipped');
    else if (this.open?.status === 'held') Object.assign(this.open, { status: 'pending', step: 0 });
  }

  send() {
    while (this.sending) {
      if (!this.open && this.queue.length > 0)
        this.log.push({ data: this.queue.shift(), status: 'pending', tries: 0, step: 0 });
      const delivery = this.open;
      // Once its step is taken out of the schedule, a retry has nothing to wait for.
      const waitIsGone = delivery?.status === 'retrying' && this.settings.retry_schedule.length === 0;
      if (delivery?.status !== 'pending' && !waitIsGone) return;
      this.seen.push(delivery.data);
      delivery.tries++;
      delivery.status = this.#statusAfter(delivery);
      delivery.onRequest = false;
    }
  }

  #statusAfter(delivery) {
    if (this.answer === 200) return 'sent';
    if (this.answer === 500 && (delivery.onRequest || delivery.step++ < this.settings.retry_schedule.length))
      return 'retrying';
    if (this.answer === 500 && this.settings.on_exhausted === 'continue') return 'failed';
    this.pausedReason = this.answer === 410 ? 'gone' : 'exhausted';
    return 'held';
  }
}

/** Each gives: whether it applies, what it does to the service, and what it does to the model. */
const COMMANDS = {
  publish: (count) => ({
    async real({ api, events }, model) {
      events.push(...(await api.publishNumbers(count, model.published + 1)));
    },
    model(model) {
      for (let left = count; left > 0; left--)
        if (++model.published && model.settings.enabled) model.queue.push(model.published);
    },
  }),
  answer: (status) => ({
    real: ({ receiver }) => Object.assign(receiver, { answer: status }),
    model: (model) => Object.assign(model, { answer: status }),
  }),
  pause: () => ({
    real: ({ api, endpoint }) => api.post(`${endpoint.path}/pause`),
    model: (model) => Object.assign(model, { pausedReason: 'operator' }),
  }),
  resume: (from) => ({
    applies: (model) => model.pausedReason,
    real: ({ api, endpoint }) => api.post(`${endpoint.path}/resume`, { from }),
    model: (model) => model.resume(from),
  }),
  skip: () => ({
    applies: (model) => model.open,
    real: ({ api, log }, model) => api.post(`/v1/deliveries/${log[model.log.indexOf(model.open)].id}/skip`),
    model: (model) => Object.assign(model.open, { status: 'skipped', byHand: true }),
  }),
  retry: () => ({
    applies: (model) => model.sending && model.open?.status === 'retrying',
    real: ({ api, log }, model) => api.post(`/v1/deliveries/${log[model.log.indexOf(model.open)].id}/retry`),
    model: (model) => Object.assign(model.open, { status: 'pending', onRequest: true }),
  }),
  replayDelivery: (index) => ({
    applies: (model) => model.log[index] && model.log[index] !== model.open,
    real: ({ api, log }) => api.post(`/v1/deliveries/${log[index].id}/replay`),
    model: (model) => model.queue.push(model.log[index].data),
  }),
  replaySpan: () => ({
    real: ({ api, endpoint }) => api.post(`${endpoint.path}/replay`, { since: endpoint.created_at }),
    model(model) {
      const settled = model.log
        .filter((each) => each === model.open || each.status === 'sent' || each.byHand)
        .map(({ data }) => data);
      for (let data = 1; data <= model.published; data++)
        if (![...settled, ...model.queue].includes(data)) model.queue.push(data);
    },
  }),
  change: (fields) => ({
    real: ({ api, endpoint }) => api.patch(endpoint.path, fields),
    model(model) {
      Object.assign(model.settings, fields);
      if (fields.enabled && model.pausedReason !== 'operator') model.resume('stopped');
    },
  }),
  delete: () => ({
    applies: (model) => model.log.length > 3,
    real: ({ api, endpoint }) => api.delete(endpoint.path),
    model(model) {
      model.deleted = true;
      model.endAll('failed');
    },
  }),
};

const changes = fc.constantFrom(
  ...[{ enabled: false }, { enabled: true }, { enabled: true }, { on_exhausted: 'continue' }, { retry_schedule: [] }],
  ...[{ workflow_per: 'failure' }, { workflow_per: 'delivery' }],
);
const weighted = [
  [5, 'publish', fc.integer({ min: 1, max: 3 })],
  [4, 'answer', fc.constantFrom(200, 500, 500, 410)],
  [1, 'pause'],
  [5, 'resume', fc.constantFrom('stopped', 'stopped', 'now')],
  [3, 'skip'],
  [5, 'retry'],
  [1, 'replayDelivery', fc.nat(3)],
  [2, 'replaySpan'],
  [3, 'change', changes],
  [1, 'delete'],
];
const command = fc.oneof(
  ...weighted.map(([weight, name, argument = fc.constant(0)]) => ({
    weight,
    arbitrary: fc.tuple(fc.constant(name), argument),
  })),
);

async function expectAgreement(real, model) {
  const { api, endpoint, receiver, events } = real;
  const expected = model.log.map(({ data, status, tries }) => ({ event_ids: [events[data - 1].id], status, tries }));
  real.log = await api.logBecomes(endpoint, expected);
  await eventually(receiver.data).toEqual(model.seen);
  if (model.deleted) return;
  await api.becomes(endpoint.path, {
    paused_reason: model.pausedReason,
    backlog: model.queue.length + (model.open ? 1 : 0),
  });
}

describe.concurrent('random sequences of commands', () => {
  const used = new Set();

  test.each([
    ['delivery', 11],
    ['failure', 12],
    ['failure', 13],
  ])(
    'keep the log, the receiver and the model in agreement (%s, seed %d)',
    { timeout: 300_000 },
    async (workflow_per, seed) => {
      const property = fc.asyncProperty(fc.array(command, { minLength: 30, maxLength: 30 }), async (commands) => {
        const api = await service.admin.newAccount();
        const receiver = await startReceiver();
        const real = {
          api,
          receiver,
          events: [],
          endpoint: await api.endpoint(receiver, { workflow_per, retry_schedule: [3600] }),
        };
        const model = new Model();
        // The ending lets everything go, so that what is still owed has to arrive.
        const ending = [['answer', 200], ['change', { enabled: true }], ['resume', 'stopped'], ['retry']];

        for (const [name, argument] of [...commands, ...ending]) {
          const step = COMMANDS[name](argument);
          if (model.deleted || (step.applies && !step.applies(model))) continue;
          used.add(name);
          await step.real(real, model);
          step.model(model);
          model.send();
          await expectAgreement(real, model);
        }
        expect([model.queue, model.open]).toEqual([[], undefined]);
      });
      await fc.assert(property, { seed, numRuns: 3, endOnFailure: true });
    },
  );

  test.sequential('used every command', () => {
    expect([...used].sort()).toEqual(Object.keys(COMMANDS).sort());
  });
});
