import type { Endpoint } from './endpoint.ts';

/** "This endpoint may have something to send." A lost or doubled one does no harm. */
export interface Hint extends Pick<Endpoint, '_id' | 'account' | 'workflow_per'> {
  /** What happened: its queue grew, an attempt was recorded, or someone changed it or its deliveries. */
  about: 'queue' | 'attempt' | 'change';
  /** The delivery that the attempt sent, if nothing else changed. That spares a drain two reads. */
  sent?: string;
}

export const hintAbout = (about: Hint['about'], { _id, account, workflow_per }: Omit<Hint, 'about'>): Hint => ({
  _id,
  account,
  workflow_per,
  about,
});
