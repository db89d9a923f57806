import { number } from '../text/format.ts';
import { Chips } from '../ui/values.tsx';
import { type Definitions, resolve, type Schema } from './document.ts';

/** The schema of an event's data may refer to itself. */
const MOST_DEPTH = 4;

function typeOf(api: Definitions, { type = 'any JSON', items, format }: Schema, depth = 0): string {
  const word = (each: string) => {
    if (each === 'array' && items && depth < MOST_DEPTH)
      return `list of ${typeOf(api, resolve(api, items), depth + 1)}`;
    return each === 'string' && format ? format : each;
  };
  return [type].flat().map(word).join(' or ');
}

const limitsOf = (schema: Schema) => [
  schema.minimum !== undefined &&
    schema.maximum !== undefined &&
    `${number(schema.minimum)} to ${number(schema.maximum)}`,
  schema.maxLength && !schema.format && `up to ${number(schema.maxLength)} characters`,
  schema.maxItems && `up to ${number(schema.maxItems)} items`,
  schema.default !== undefined && `default ${JSON.stringify(schema.default)}`,
];

interface Props {
  api: Definitions;
  schema: Schema;
  /** In a request. */
  marksRequired?: boolean;
  depth?: number;
}

export function FieldList({ api, schema, marksRequired, depth = 0 }: Props) {
  const { properties = {}, required = [] } = resolve(api, schema);
  return (
    <ul class="field-list">
      {Object.entries(properties).map(([name, given]) => {
        const field = resolve(api, given);
        const inner = field.items ? resolve(api, field.items) : field;
        return (
          <li key={name}>
            <code>{name}</code> <small>{[typeOf(api, field), ...limitsOf(field)].filter(Boolean).join(' · ')}</small>{' '}
            {marksRequired && required.includes(name) && <small class="required">required</small>}
            {field.description && (
              <p>{field.description.split('`').map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</p>
            )}
            {field.enum && (
              <p>
                <Chips values={field.enum.map(String)} />
              </p>
            )}
            {inner.properties && depth < MOST_DEPTH && (
              <FieldList {...{ api, marksRequired }} schema={inner} depth={depth + 1} />
            )}
          </li>
        );
      })}
    </ul>
  );
}
