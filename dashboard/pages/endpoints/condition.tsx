import { isYetToCome } from '../../api/clock.ts';
import type { Alert, Endpoint } from '../../api/types.ts';
import { count } from '../../text/format.ts';
import { Badge, type Tone } from '../../ui/notice.tsx';

interface Condition {
  tone: Tone;
  label: string;
  /** Unless all is well. */
  why?: string;
}

const PAUSES: Record<NonNullable<Endpoint['paused_reason']>, Condition> = {
  gone: { tone: 'bad', label: 'Paused', why: 'The receiver answered 410 Gone' },
  exhausted: { tone: 'bad', label: 'Paused', why: 'A delivery ran out of retries' },
  user: { tone: 'plain', label: 'Paused', why: 'Paused from this account' },
  operator: { tone: 'warn', label: 'Paused', why: 'Paused by the operator' },
};

/** An endpoint, an alert or the connection. */
type Subject = Pick<Endpoint, 'paused_reason' | 'failing_since' | 'next_attempt_at'> &
  Partial<Pick<Endpoint, 'enabled' | 'abandoned_at' | 'disabled_at' | 'blocked_keys'> & Pick<Alert, 'matching'>>;

/** Only the operator may lift the operator's pause. */
export const mayLift = (reason: Endpoint['paused_reason'], isOperator: boolean) =>
  reason !== null && (reason !== 'operator' || isOperator);

/** Whether it was last disabled by being abandoned, rather than by a person. */
export const wasAbandoned = ({ abandoned_at, disabled_at }: Partial<Endpoint>) =>
  Boolean(abandoned_at) && abandoned_at === disabled_at;

export function conditionOf(subject: Subject): Condition {
  const { enabled, matching, paused_reason, failing_since, next_attempt_at, blocked_keys } = subject;
  if (enabled === false && wasAbandoned(subject))
    return { tone: 'bad', label: 'Disabled', why: 'It failed for too long, and what waited was given up' };
  if (enabled === false) return { tone: 'plain', label: 'Disabled', why: 'New events are not queued for it' };
  if (matching === false) return { tone: 'plain', label: 'Paused', why: 'New events are not matched' };
  if (paused_reason) return PAUSES[paused_reason];
  if (blocked_keys)
    return { tone: 'warn', label: 'Failing', why: `A failed delivery holds up ${count(blocked_keys, 'key')}` };
  if (failing_since) return { tone: 'warn', label: 'Failing', why: 'Its latest attempts failed' };
  // Without order, a later delivery can succeed while earlier ones still wait.
  if (isYetToCome(next_attempt_at)) return { tone: 'warn', label: 'Retrying', why: 'Some deliveries wait for a retry' };
  return { tone: 'good', label: 'Active' };
}

/** The list's filters for the conditions. No endpoint is in two. */
export const SELECTIONS = {
  all: {},
  failing: { failing: true, status: 'active' },
  paused: { status: 'paused', enabled: true },
  disabled: { enabled: 'false' },
};

export function ConditionBadge({ of }: { of: Subject }) {
  const { tone, label } = conditionOf(of);
  return <Badge tone={tone}>{label}</Badge>;
}

export const STATUS_COLUMN = {
  title: 'Status',
  cell: (subject: Subject) => (
    <div>
      <ConditionBadge of={subject} />
      <small>{conditionOf(subject).why}</small>
    </div>
  ),
};

export const nameOf = ({ description, url }: Pick<Endpoint, 'description' | 'url'>) =>
  description || url.replace(/^https?:\/\//, '');

export const pathOf = ({ id }: { id: string }) => `/v1/webhook_endpoints/${id}`;
