import type { Scenario } from '../rig/trial.ts';
import { sleep } from '../rig/wait.ts';

const ANSWER_AFTER_MS = 1000;

/** SIGTERM while a request is unanswered. The checker hears of no disruption, so any repeat is a violation. */
export const sigterm: Scenario = {
  name: 'sigterm',
  async run(trial) {
    const { tenant, perDelivery, perFailure, batchPerDelivery, batchPerFailure, unordered } = await trial.start();
    const lanes = [perFailure, perDelivery, batchPerFailure, batchPerDelivery, unordered].slice(0, trial.size(5, 1));

    for (const lane of lanes) {
      await tenant.publish('frequent', trial.size(300, 100));
      const held = await lane.holdNext();
      const leaving = [trial.senderOf(held.arrival), trial.random.pick(trial.apis)];
      const exits = Promise.all(leaving.map((member) => member.end('SIGTERM')));
      await sleep(ANSWER_AFTER_MS);
      trial.expect(leaving[0]?.url, 'A worker left before its request was answered.');
      held.release(200);
      const codes = await exits;
      trial.expect(
        codes.every((code) => code === 0),
        `A worker and an API exited with ${codes.join(' and ')}.`,
      );
      await Promise.all(leaving.map((member) => member.start()));
    }
    trial.notes.push(`${lanes.length} stops each of an API and of a worker with a request in flight`);
  },
};
