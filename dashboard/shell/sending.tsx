import type { Sending } from '../api/types.ts';
import { useResource } from '../api/use-resource.ts';
import { ActionButton } from '../ui/actions.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { Time } from '../ui/values.tsx';
import { useSession } from './session.ts';

/** Every open tab asks, so it is seldom. */
const EVERY_MS = 15_000;

function useSending(): Sending | undefined {
  const { api } = useSession();
  return useResource('', () => api.get<Sending>('/v1/sending'), EVERY_MS).value;
}

export function SendingBanner() {
  const { api } = useSession();
  const since = useSending()?.paused_at;
  const resume = () => api.write('POST', '/v1/sending/resume').then(() => 'Sending is on again.');
  if (!since) return null;
  return (
    <div role="status">
      <Notice tone="warn" title="All sending is paused">
        <p>
          The operator paused it <Time value={since} />. Events keep queueing and no retries are used up. What is due
          goes out when it resumes.
        </p>
        <div class="actions">
          <ActionButton label="Resume sending" needs="resumeSending" does={resume} />
        </div>
      </Notice>
    </div>
  );
}

const PauseDialog = () => (
  <FormDialog
    title="Pause all sending?"
    action="Pause all sending"
    danger
    onSubmit={(api) => api.write('POST', '/v1/sending/pause').then(() => 'Paused.')}
  >
    <p>
      Nothing is delivered for any account until you resume, not even your own notices. Events keep queueing. Customers
      see that sending is paused.
    </p>
  </FormDialog>
);

export const PauseSendingButton = () =>
  useSending()?.paused ? null : <ActionButton label="Pause all sending" needs="pauseSending" does={<PauseDialog />} />;
