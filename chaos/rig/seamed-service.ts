/** `postrider serve` with one seam opened: `seamed-service.ts <api | worker> <seam>`. */
import { Owner } from '../../src/engine/ownership/owner.ts';
import type { Scheduler } from '../../src/engine/scheduler.ts';
import { type ServiceOptions, startService } from '../../src/runtime/service.ts';
import { readSettings } from '../../src/runtime/settings.ts';

export type Seam = 'no-watchdog' | 'no-wakes' | 'silent-dns';

const [only, seam] = process.argv.slice(2) as ['api' | 'worker', Seam];

const drop = async () => console.error('Dropped a wake.');
const deaf: Scheduler = {
  startEndpoint: drop,
  wakeEndpoint: () => drop().then(() => undefined),
  startDelivery: drop,
  wakeDelivery: drop,
  startMail: drop,
};

const SEAMS: Record<Seam, ServiceOptions> = {
  'no-watchdog': { watchEveryMs: 2 ** 31 - 1 },
  'no-wakes': { wrapScheduler: (real) => (only === 'api' ? deaf : real) },
  'silent-dns': {
    resolve(name) {
      console.error(`Asked for ${name}.`);
      return new Promise(() => {});
    },
  },
};

// A worker's scheduler has to stay, because the watchdog calls it too.
if (seam === 'no-wakes') Owner.prototype.hear = () => void drop();
const service = await startService(readSettings(process.env), { only, ...SEAMS[seam] });
console.error(`Postrider is running.\n  At ${service.url}\n`);
