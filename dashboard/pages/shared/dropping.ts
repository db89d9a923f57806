import { capitalised, eventCount } from '../../text/format.ts';

// What every action that drops waiting events says, before and after.

export const willDrop = (events: number, fate = 'dropped') =>
  events > 0 ? `${capitalised(eventCount(events))} waiting now will be ${fate}.` : 'No events are waiting now.';

export const didDrop = (events: number, fate = 'dropped') =>
  events > 0
    ? `${capitalised(eventCount(events))} ${events === 1 ? 'was' : 'were'} ${fate}.`
    : 'No events were waiting.';
