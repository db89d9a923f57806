import { Api } from '../rig/api.ts';
import type { Scenario } from '../rig/trial.ts';
import { poll, sleep } from '../rig/wait.ts';

interface Notice {
  type: string;
  data: { endpoint_id: string };
}

/** Deliveries and signals on one endpoint, until its workflow has continued as new several times. */
export const longHistory: Scenario = {
  name: 'long-history',
  async run(trial) {
    await trial.start();
    const lane = await (await trial.tenant('long-lived')).lane('signalled');
    await lane.receives(await lane.publish());
    const { workflow } = trial.temporal;
    const handle = workflow.getHandle(lane.id);
    const operator = new Api(trial, '_operator');
    const notices = async () =>
      (await operator.list<Notice>('/v1/events'))
        .filter(({ type, data }) => data.endpoint_id === lane.id && /paused|resumed/.test(type))
        .map(({ type }) => type);

    const runs = new Set<string>();
    let signals = 0;
    while (runs.size <= trial.size(3, 1)) {
      await lane.publish();
      for (const name of ['pause', 'resume']) {
        await handle.signal(name);
        signals++;
        // Gaps of every length, so that some signals land as a run closes and some queue behind others.
        await sleep(trial.random.between(0, trial.random.pick([100, 900])));
      }
      runs.add((await handle.describe()).runId);
      if (signals % 10 === 0) await lane.catchesUp();
    }

    for (const run of [...runs].slice(0, -1)) {
      const { status } = await workflow.getHandle(lane.id, run).describe();
      trial.expect(status.name === 'CONTINUED_AS_NEW', `A run ended as ${status.name}.`);
    }
    // Signals alternate, so each one that takes effect once and in its turn raises exactly one notice.
    await poll(`a notice for each of ${signals} signals`, async () => (await notices()).length >= signals);
    await lane.catchesUp();
    const { length } = await notices();
    trial.expect(length === signals, `${signals} signals raised ${length} notices.`);
    trial.notes.push(`continued as new ${runs.size - 1} times under ${signals} signals`);
  },
};
