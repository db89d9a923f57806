import { useState } from 'preact/hooks';
import { number } from '../text/format.ts';
import { Badge } from '../ui/notice.tsx';
import { Chips } from '../ui/values.tsx';
import { type Given, itemOf, positionsOf, resolve, type Shape, shapeOf, typeOf } from './schema.ts';

/** Deeper fields open on request, as a schema that reuses its parts can unfold without end. */
const OPEN_DEPTH = 4;

/** Zod bounds every integer by what JavaScript can hold, which tells a reader nothing. */
const bound = (value?: number | boolean) =>
  typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER
    ? value.toLocaleString('en', { maximumFractionDigits: 20 })
    : undefined;

function limitsOf(shape: Shape) {
  const [least, most] = [bound(shape.minimum), bound(shape.maximum)];
  const above = shape.exclusiveMinimum === true ? least : bound(shape.exclusiveMinimum);
  const below = shape.exclusiveMaximum === true ? most : bound(shape.exclusiveMaximum);
  const ends = [
    above ? `more than ${above}` : least && `at least ${least}`,
    below ? `less than ${below}` : most && `at most ${most}`,
  ];
  return [
    ...(least && most && !above && !below ? [`${least} to ${most}`] : ends),
    shape.maxLength &&
      !shape.format &&
      `${shape.minLength === shape.maxLength ? '' : 'up to '}${number(shape.maxLength)} characters`,
    shape.pattern && !shape.format && `matches ${shape.pattern}`,
    shape.maxItems && `up to ${number(shape.maxItems)} items`,
    shape.default !== undefined && `default ${JSON.stringify(shape.default)}`,
  ];
}

interface Part {
  /** A field's name, or else words. */
  name: string;
  isField?: boolean;
  isRequired?: boolean;
  schema: Given;
}

const isPlain = (shape: Shape) =>
  !shape.properties &&
  !shape.items &&
  !shape.prefixItems &&
  !shape.enum &&
  !shape.description &&
  !shape.required?.length &&
  typeof shape.additionalProperties !== 'object';

/** What is listed under a schema. */
function partsOf(root: object, shape: Shape): Part[] {
  const { properties = {}, patternProperties = {}, additionalProperties: others, required = [], choices } = shape;
  const item = itemOf(shape);
  const itemShape = item && shapeOf(root, item);
  const parts: Part[] = [
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      schema,
      isField: true,
      isRequired: required.includes(name),
    })),
    ...required
      .filter((name) => !Object.hasOwn(properties, name))
      .map((name) => ({ name, schema: true, isField: true, isRequired: true })),
    ...Object.entries(patternProperties).map(([pattern, schema]) => ({ name: `Names that match ${pattern}`, schema })),
    ...(others && Object.keys(others).length > 0 ? [{ name: 'Any other name', schema: others }] : []),
    ...positionsOf(shape).map((schema, at) => ({ name: `Item ${at + 1}`, schema })),
  ];
  if (!choices.every((choice) => isPlain(resolve(root, choice))))
    parts.push(
      ...choices.map((schema, at) => ({
        name: [at === 0 ? 'Either' : 'Or', resolve(root, schema).title].filter(Boolean).join(' '),
        schema,
      })),
    );
  if (item && itemShape && (!isPlain(itemShape) || itemShape.choices.length > 0))
    parts.push({ name: 'Each item', schema: item });
  return parts;
}

interface Context {
  /** The document that references point into. */
  root: object;
  marksRequired?: boolean;
  /** The references that lead here. */
  above?: string[];
  depth?: number;
}

function Field({ part, root, marksRequired, above = [], depth = 0 }: Context & { part: Part }) {
  const shape = shapeOf(root, part.schema);
  const inner = partsOf(root, shape);
  const [isOpen, setIsOpen] = useState(depth < OPEN_DEPTH && !shape.refs.some((ref) => above.includes(ref)));
  return (
    <li>
      {part.isField ? <code>{part.name}</code> : <em>{part.name}</em>}{' '}
      <small>{[typeOf(root, shape), ...limitsOf(shape)].filter(Boolean).join(' · ')}</small>{' '}
      {marksRequired && part.isRequired && <small class="required">required</small>}{' '}
      {shape.deprecated && <Badge tone="warn">Deprecated</Badge>}
      {shape.description && (
        <p>{shape.description.split('`').map((text, at) => (at % 2 ? <code key={at}>{text}</code> : text))}</p>
      )}
      {shape.enum && (
        <p>
          <Chips values={shape.enum.map((value) => (typeof value === 'string' ? value : JSON.stringify(value)))} />
        </p>
      )}
      {inner.length > 0 &&
        (isOpen ? (
          <Parts parts={inner} {...{ root, marksRequired }} above={[...above, ...shape.refs]} depth={depth + 1} />
        ) : (
          <button type="button" class="quiet" onClick={() => setIsOpen(true)}>
            Show its fields
          </button>
        ))}
    </li>
  );
}

const Parts = ({ parts, ...context }: Context & { parts: Part[] }) => (
  <ul class="field-list">
    {parts.map((part, at) => (
      <Field key={at} part={part} {...context} />
    ))}
  </ul>
);

export function FieldList({ schema, ...context }: Context & { schema: Given }) {
  const shape = shapeOf(context.root, schema);
  const parts = partsOf(context.root, shape);
  const isObject = typeOf(context.root, shape) === 'object' && parts.length > 0;
  if (!isObject) return <Parts parts={[{ name: 'The whole', schema }]} {...context} />;
  return <Parts parts={parts} {...context} above={['#', ...shape.refs]} />;
}
