import { useEffect, useState } from 'preact/hooks';
import { useResource } from '../api/use-resource.ts';
import { useSession } from '../shell/session.ts';
import { dateAndTime, fromNow } from '../text/format.ts';
import { Icon } from './icon.tsx';

const WORKFLOW_MS = 15_000;

export function Time({ value }: { value: string }) {
  const [, setShown] = useState('');
  useEffect(() => {
    const timer = setInterval(() => setShown(fromNow(value)), 1000);
    return () => clearInterval(timer);
  }, [value]);
  return (
    <time dateTime={value} title={dateAndTime(value)}>
      {fromNow(value)}
    </time>
  );
}

export function Chips({ values, most = values.length }: { values: string[]; most?: number }) {
  return (
    <span class="chips">
      {values.slice(0, most).map((value) => (
        <code key={value}>{value}</code>
      ))}
      {values.length > most && <small title={values.slice(most).join(', ')}>+{values.length - most}</small>}
    </span>
  );
}

/** Only the operator is told where Temporal's UI is. */
export function WorkflowLink({ id }: { id: string }) {
  const { api, caller } = useSession();
  const workflows = caller.temporal_workflows_url;
  const { value } = useResource(
    id,
    async () => (workflows ? api.get<{ kept: boolean }>('/v1/workflow', { id }) : null),
    WORKFLOW_MS,
  );
  if (!workflows) return null;
  if (value?.kept === false) return <small>Temporal does not keep a workflow for it now</small>;
  return (
    <a class="button" href={`${workflows}/${id}`} target="_blank" rel="noreferrer">
      Open in Temporal <Icon name="outside" />
    </a>
  );
}
