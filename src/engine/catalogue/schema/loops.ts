type Schema = Record<string, unknown>;

/** Keywords whose schemas test the same value as their parent does, and those whose schemas test a part of it. */
const SAME_VALUE = {
  direct: ['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else'],
  named: ['dependentSchemas', 'dependencies'],
};
const PARTS = {
  direct: [
    'items',
    'prefixItems',
    'additionalItems',
    'unevaluatedItems',
    'contains',
    'additionalProperties',
    'unevaluatedProperties',
    'propertyNames',
  ],
  named: ['properties', 'patternProperties'],
};

const isSchema = (value: unknown): value is Schema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const childrenOf = (schema: Schema, { direct, named }: typeof PARTS) =>
  [...direct.flatMap((name) => schema[name]), ...named.flatMap((name) => Object.values(schema[name] ?? {}))].filter(
    isSchema,
  );

/** What a reference such as `#/$defs/line` points at. */
function follow(base: Schema, reference: unknown): unknown {
  if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return undefined;
  const steps = decodeURIComponent(reference).split('/').slice(1);
  return steps.reduce<unknown>((at, step) => Object(at)[step.replaceAll('~1', '/').replaceAll('~0', '~')], base);
}

/**
 * Whether references lead in a circle without going into the value, so that a check would never end.
 * A circle through an anchor or an `$id` is not seen here. It overflows the stack, which the check reports.
 */
export function hasLoop(root: Schema): boolean {
  const states = new Map<Schema, 'entered' | 'left'>();
  const starts: [schema: Schema, base: Schema][] = [[root, root]];

  function loopsFrom(schema: Schema, outer: Schema): boolean {
    if (states.has(schema)) return states.get(schema) === 'entered';
    states.set(schema, 'entered');
    const base = typeof schema.$id === 'string' && !schema.$id.startsWith('#') ? schema : outer;
    for (const part of childrenOf(schema, PARTS)) starts.push([part, base]);
    const next = [...childrenOf(schema, SAME_VALUE), follow(base, schema.$ref)].filter(isSchema);
    if (next.some((each) => loopsFrom(each, base))) return true;
    states.set(schema, 'left');
    return false;
  }
  for (const [schema, base] of starts) if (loopsFrom(schema, base)) return true;
  return false;
}
