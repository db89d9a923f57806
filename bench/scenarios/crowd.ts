import { type Audience, audienceOf, FAST } from '../contenders/audience.ts';
import { postrider } from '../contenders/postrider.ts';
import type { Rig } from '../rig.ts';

/** Many endpoints are slow to create, so every scenario that needs them shares one installation. */
export const crowdedPostrider = (rig: Rig) => postrider(rig, 'crowd');

export async function crowd(rig: Rig, { accountEach = false } = {}): Promise<Audience> {
  const plan = { settings: FAST, size: rig.options.many, accountEach };
  return { ...(await audienceOf(rig, crowdedPostrider(rig), plan)), label: 'Postrider, `workflow_per: failure`' };
}
