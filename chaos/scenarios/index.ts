import { backlog } from './backlog.ts';
import { changes } from './changes.ts';
import { freeze } from './freeze.ts';
import { greedy } from './greedy.ts';
import { hanging } from './hanging.ts';
import { idleRace } from './idle-race.ts';
import { kill } from './kill.ts';
import { longHistory } from './long-history.ts';
import { lostWakes } from './lost-wakes.ts';
import { mongodb } from './mongodb.ts';
import { overload } from './overload.ts';
import { retention } from './retention.ts';
import { sigterm } from './sigterm.ts';
import { starved } from './starved.ts';
import { temporal } from './temporal.ts';
import { upgrade } from './upgrade.ts';
import { workflows } from './workflows.ts';

export const SCENARIOS = [
  ...[kill, sigterm, upgrade, freeze, changes, mongodb, temporal, workflows],
  ...[idleRace, lostWakes, retention, longHistory, overload, backlog, starved, hanging, greedy],
];
