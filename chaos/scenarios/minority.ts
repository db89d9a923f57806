import { startReplicaSet } from '../rig/replica-set.ts';
import type { Scenario } from '../rig/trial.ts';
import { range, seconds, timeOf } from '../rig/wait.ts';

/** MongoDB's primary loses the other two members. Postrider still reaches it, and what it then writes is rolled back. */
export const minority: Scenario = {
  name: 'minority',
  async run(trial) {
    const replicaSet = await startReplicaSet(trial);
    const steady = await trial.start({ mongoUri: replicaSet.uri });
    const { tenant } = steady;

    for (const _ of range(trial.size(2, 1))) {
      await tenant.publish('frequent', 300);
      const draft = tenant.draft('frequent', 5);
      const recoveryMs = await trial.disrupt(() =>
        replicaSet.withPrimaryAlone((replaced) =>
          timeOf(async () => {
            // The checker fails it if the old primary accepts this, since only the new one's data lasts.
            await Promise.all([tenant.send(draft), replaced]);
            await steady.flows();
          }),
        ),
      );
      trial.notes.push(`every endpoint moved ${seconds(recoveryMs)} after the cut`);
      await steady.flows();
    }
  },
};
