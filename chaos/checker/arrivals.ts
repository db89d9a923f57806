import { type Arrival, type EndpointRecord, type Finding, groupBy, isAccepted, mustArrive } from './records.ts';

/** A request that a dead process had written may still be on its way. */
const IN_TRANSIT_MS = 1000;

export const arrivalsByEvent = (arrivals: Arrival[]) => groupBy(arrivals, ({ events }) => events.map(({ id }) => id));

/** Each 202 arrived, signed and as published, the same every time, and nothing else did. */
export function* checkContents(endpoint: EndpointRecord): Generator<Finding> {
  const byEvent = arrivalsByEvent(endpoint.arrivals);
  const owed = new Map(endpoint.owed.map((event) => [event.id, event]));
  for (const event of endpoint.owed) {
    const [first, ...later] = byEvent.get(event.id) ?? [];
    if (mustArrive(endpoint, event) && !(first && [first, ...later].some(isAccepted))) {
      yield { rule: 'lost', detail: `event ${event.seq} was never accepted` };
    }
    if (later.some(({ message, digest }) => message !== first?.message || digest !== first.digest)) {
      yield { rule: 'altered', detail: `event ${event.seq} came again in a different message` };
    }
  }
  for (const { message, events, secret } of endpoint.arrivals) {
    if (!secret) yield { rule: 'unsigned', detail: `no secret verifies ${message}` };
    for (const { id, digest } of events) {
      const event = owed.get(id);
      if (!event) yield { rule: 'stray', detail: `${id} was not owed` };
      else if (event.digest !== digest) yield { rule: 'altered', detail: `event ${event.seq} has other data` };
    }
  }
}

/**
 * First arrivals are in publish order, or in that of their key. So are first acceptances: nothing overtakes a delivery
 * that is retrying or held.
 */
export function* checkOrder({ ordered, owed, arrivals }: EndpointRecord): Generator<Finding> {
  if (!ordered) return;
  const events = new Map(owed.map((event) => [event.id, event]));
  for (const [verb, some] of [
    ['arrived', arrivals],
    ['was accepted', arrivals.filter(isAccepted)],
  ] as const) {
    const newestByKey = new Map<string | undefined, number>();
    for (const { seq, orderingKey } of [...arrivalsByEvent(some).keys()].flatMap((id) => events.get(id) ?? [])) {
      const key = ordered === 'key' ? orderingKey : undefined;
      const newest = newestByKey.get(key) ?? 0;
      if (seq < newest) yield { rule: 'order', detail: `event ${seq} ${verb} after ${newest}` };
      newestByKey.set(key, Math.max(newest, seq));
    }
  }
}

/** After a refusal, nothing comes until it is time for a probe, unless a crash lost that refusal. */
export function* checkProbes({ probeMs, arrivals, disruptions }: EndpointRecord): Generator<Finding> {
  for (const [index, refused] of arrivals.entries()) {
    const next = arrivals[index + 1];
    if (!probeMs || !next || refused.status === undefined || isAccepted(refused) || next.at - refused.at >= probeMs)
      continue;
    if (!disruptions.some(({ from, to }) => from <= next.at && refused.at <= to + IN_TRANSIT_MS))
      yield { rule: 'probe', detail: `${next.message} came ${next.at - refused.at} ms after a refusal` };
  }
}

/** Arrivals that the receiver did not ask for by refusing the message, each with the arrival before it. */
export function repeatsIn(arrivals: Arrival[]): { before: Arrival; repeat: Arrival }[] {
  const wasRefused = (arrival: Arrival) => arrival.status !== undefined && !isAccepted(arrival);
  return [...groupBy(arrivals, ({ message }) => [message]).values()]
    .flatMap((same) =>
      same.flatMap((repeat, index) =>
        same.slice(0, index).every(wasRefused) ? [] : [{ before: same[index - 1] as Arrival, repeat }],
      ),
    )
    .sort((one, other) => one.repeat.at - other.repeat.at);
}

/** Each repeat is charged to a disruption that came between it and the arrival before, and none pays past the bound. */
export function* checkRepeats({ arrivals, disruptions, repeatBound }: EndpointRecord): Generator<Finding> {
  const budgets = disruptions.map((disruption) => ({ ...disruption, left: repeatBound }));
  for (const { before, repeat } of repeatsIn(arrivals)) {
    const between = budgets.filter(({ from, to }) => from <= repeat.at && before.at <= to + IN_TRANSIT_MS);
    const budget = between.find(({ left }) => left > 0);
    const why = between.length > 0 ? `past the bound of ${repeatBound}` : 'with no crash or takeover to explain it';
    if (budget) budget.left--;
    else yield { rule: 'repeat', detail: `${repeat.message} came again ${why}` };
  }
}
