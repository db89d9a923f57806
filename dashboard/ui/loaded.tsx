import type { ComponentChildren } from 'preact';
import type { Resource } from '../api/use-resource.ts';
import { href } from '../shell/place.ts';
import { explain } from '../text/refusals.ts';
import { Icon, type IconName } from './icon.tsx';
import { Notice } from './notice.tsx';

export const Empty = ({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) => (
  <div class="empty">
    <Icon name={icon} />
    <strong>{title}</strong>
    {children}
  </div>
);

export const NotFound = ({ message }: { message: string }) => (
  <Empty icon="info" title={message}>
    <p>It may have been deleted, have expired, or belong to another account.</p>
    <a href={href('/', { account: null })}>Back to the overview</a>
  </Empty>
);

interface Props<Value> {
  resource: Resource<Value>;
  /** Words to show until the first answer, in place of an empty box. */
  waiting?: string;
  children(value: Value): ComponentChildren;
}

export function Loaded<Value>({ resource: { value, problem }, waiting, children }: Props<Value>) {
  if (problem?.status === 404) return <NotFound message={problem.message} />;
  const placeholder = waiting ? (
    <p class="muted">{waiting}</p>
  ) : (
    <div class="loading" role="status" aria-label="Loading" />
  );
  return (
    <>
      {problem && (
        <Notice tone="bad" title={explain(problem).words} urgent>
          {problem.status !== 422 && <p>Trying again. {value !== undefined && 'What you see may be out of date.'}</p>}
        </Notice>
      )}
      {value !== undefined ? children(value) : !problem && placeholder}
    </>
  );
}
