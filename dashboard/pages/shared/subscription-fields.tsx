import { useState } from 'preact/hooks';
import { useCatalogue } from '../../api/catalogue.ts';
import { Problem } from '../../api/problem.ts';
import type { Endpoint } from '../../api/types.ts';
import { Choice, CodeInput, Input, ShownIf } from '../../ui/fields.tsx';
import { jsonOf, textOf } from '../../ui/form-values.ts';
import { Notice } from '../../ui/notice.tsx';
import { Chips } from '../../ui/values.tsx';

type Subscription = Pick<Endpoint, 'events' | 'filter'>;

const SEARCH_FROM = 8;

function TypePicker({ initial }: { initial: string[] }) {
  const catalogue = new Map(
    useCatalogue().map(({ type, description, deprecated }) => [
      type,
      deprecated ? `Deprecated. ${description}` : description,
    ]),
  );
  const [search, setSearch] = useState('');
  const types = [...new Set([...initial, ...catalogue.keys()])].sort();
  const matches = (type: string) =>
    `${type} ${catalogue.get(type) ?? ''}`.toLowerCase().includes(search.trim().toLowerCase());
  return (
    <>
      {types.length >= SEARCH_FROM && (
        <input
          type="search"
          aria-label="Search event types"
          placeholder="Search event types"
          onInput={(event) => setSearch(event.currentTarget.value)}
          // Enter would submit the form around it.
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      )}
      <div class="picker">
        {types.map((type) => (
          <div key={type} hidden={!matches(type)}>
            <Choice
              type="checkbox"
              name="picked"
              value={type}
              label={type}
              hint={catalogue.get(type)}
              defaultChecked={initial.includes(type)}
            />
          </div>
        ))}
        {search && !types.some(matches) && <p class="muted">No type matches.</p>}
      </div>
      <Input
        name="events"
        label={types.length > 0 ? 'Other types' : 'Types'}
        placeholder="order.*, invoice.paid"
        hint="Separated by commas. A * makes a pattern, such as order.* or *.created."
      />
    </>
  );
}

interface EventsProps {
  initial?: string[] | null;
  /** Only an endpoint has a use for no types, as an event can be published to it by name. */
  offersNone?: boolean;
}

export function EventsField({ initial = null, offersNone }: EventsProps) {
  const isNone = initial?.length === 0;
  const [scope, setScope] = useState(initial === null ? 'all' : isNone ? 'none' : 'some');
  const choice = (value: string, label: string) => (
    <Choice name="scope" {...{ value, label }} checked={scope === value} onChange={() => setScope(value)} />
  );
  return (
    <fieldset>
      <legend>Events</legend>
      <div class="inline-choices">
        {choice('all', 'All events')}
        {choice('some', 'Only some types')}
        {(offersNone || isNone) && choice('none', 'No types')}
      </div>
      <ShownIf when={scope === 'some'}>
        <TypePicker initial={initial ?? []} />
      </ShownIf>
      {scope === 'none' && (
        <Notice
          tone="warn"
          title={offersNone ? 'It gets only the events that are addressed to it.' : 'It matches nothing.'}
        />
      )}
    </fieldset>
  );
}

/** A filter is JSON text, and `null` is none. */
export const filterText = (filter = 'null') => (filter === 'null' ? '' : filter);

export const FilterField = ({ initial }: { initial?: string }) => (
  <CodeInput
    name="filter"
    label="Filter on the data"
    initial={filterText(initial)}
    placeholder='{"total": {"$gte": 100}}'
    hint="Optional. Dotted paths, with $eq $ne $gt $gte $lt $lte $in $nin $exists $elemMatch $and $or $not."
  />
);

function typesOf(form: FormData, before?: string[] | null): string[] | null {
  if (form.get('scope') !== 'some') return form.get('scope') === 'all' ? null : [];
  const typed = textOf(form, 'events').match(/[^\s,]+/g) ?? [];
  const types = new Set([...form.getAll('picked').map(String), ...typed]);
  if (types.size === 0) throw new Problem('Choose at least one type, or nothing would be sent.', { field: 'events' });
  // The picker sorts the types, and another order is no change.
  const isSame = before && new Set(before).size === types.size && before.every((type) => types.has(type));
  return isSame ? before : [...types];
}

export const subscriptionOf = (form: FormData, before?: Subscription): Subscription => ({
  events: typesOf(form, before?.events),
  filter: jsonOf(form, 'filter'),
});

export function SubscribedTo({
  events,
  filter,
  most,
}: Pick<Subscription, 'events'> & { filter?: string; most?: number }) {
  const types = events?.length ? <Chips values={events} most={most} /> : events ? 'No types' : 'All events';
  return (
    <span>
      {types}
      {filterText(filter) && <small> filtered</small>}
    </span>
  );
}
