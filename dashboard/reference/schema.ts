// Reads JSON Schema, of any draft, for display.

export interface Schema {
  $ref?: string;
  $id?: string;
  $anchor?: string;
  type?: string | string[];
  title?: string;
  description?: string;
  deprecated?: boolean;
  format?: string;
  pattern?: string;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  nullable?: boolean;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number | boolean;
  exclusiveMaximum?: number | boolean;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  items?: Given | Given[];
  prefixItems?: Given[];
  properties?: Record<string, Given>;
  patternProperties?: Record<string, Given>;
  additionalProperties?: Given;
  required?: string[];
  allOf?: Given[];
  anyOf?: Given[];
  oneOf?: Given[];
}

/** `true` admits anything, and `false` nothing. */
export type Given = Schema | boolean;

/** A schema with what it refers to, and all of its `allOf`, laid into it. */
export interface Shape extends Schema {
  /** The references that were followed. */
  refs: string[];
  /** The forms of `anyOf` and `oneOf`. */
  choices: Given[];
}

function findNamed(node: unknown, ref: string): Given | undefined {
  if (!node || typeof node !== 'object') return undefined;
  const { $id, $anchor } = node as Schema;
  if (ref === $id || ref === `#${$anchor}`) return node;
  return Object.values(node).reduce((found, each) => found ?? findNamed(each, ref), undefined);
}

function follow(root: object, ref: string): Given | undefined {
  if (!/^#(\/|$)/.test(ref)) return findNamed(root, ref);
  const decoded = new URLSearchParams(`=${ref.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? '';
  const steps = decoded
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  return steps.reduce((node, step) => Object(node)[step], root);
}

function merge(one: Shape, other: Shape): Shape {
  const properties = new Map(Object.entries(one.properties ?? {}));
  for (const [name, field] of Object.entries(other.properties ?? {})) {
    const earlier = properties.get(name);
    properties.set(name, earlier === undefined ? field : { allOf: [earlier, field] });
  }
  return {
    ...one,
    ...other,
    ...(properties.size > 0 && { properties: Object.fromEntries(properties) }),
    required: [one.required ?? [], other.required ?? []].flat(),
    refs: [...one.refs, ...other.refs],
    choices: [...one.choices, ...other.choices],
  };
}

/** `root` is the document that references point into. */
export function resolve(root: object, given: Given, followed = new Set<string>()): Shape {
  if (typeof given !== 'object' || !given) return { refs: [], choices: [], ...(given === false && { type: [] }) };
  const { $ref, allOf = [], anyOf = [], oneOf = [], ...own } = given;
  const isNew = $ref !== undefined && !followed.has($ref);
  if (isNew) followed.add($ref);
  const parts = [...(isNew ? [follow(root, $ref) ?? true] : []), ...allOf];
  const self = { ...own, refs: isNew ? [$ref] : [], choices: [...anyOf, ...oneOf] };
  return [...parts.map((part) => resolve(root, part, followed)), self].reduce(merge);
}

/** `anyOf: [X, null]` is how generators write an X that may be null. This gives that X. */
export function shapeOf(root: object, given: Given): Shape {
  const shape = resolve(root, given);
  const others = shape.choices.filter((choice) => resolve(root, choice).type !== 'null');
  const [only] = others;
  if (only === undefined || others.length > 1) return shape;
  const inner = resolve(root, only);
  return { ...merge(inner, { ...shape, choices: [] }), nullable: shape.choices.length > 1 || inner.nullable };
}

/** The items of a list whose positions each have a schema. */
export const positionsOf = ({ prefixItems, items }: Schema) => prefixItems ?? (Array.isArray(items) ? items : []);

export const itemOf = ({ items }: Schema) => (typeof items === 'object' && !Array.isArray(items) ? items : undefined);

/** Enough for a list of lists of something. A schema may also refer to itself. */
const MOST_DEPTH_OF_A_TYPE = 3;

function typesOf(root: object, shape: Shape, depth: number): string[] {
  if ('const' in shape) return [`always ${JSON.stringify(shape.const)}`];
  const inner = (given: Given) =>
    depth < MOST_DEPTH_OF_A_TYPE ? typesOf(root, shapeOf(root, given), depth + 1) : ['…'];
  const item = itemOf(shape);
  const implied = shape.properties ? ['object'] : shape.items || shape.prefixItems ? ['array'] : undefined;
  const ofValues = shape.enum?.map((value) => (value === null ? 'null' : typeof value));
  const own = shape.type ?? implied ?? ofValues;
  const words = (own ? [own].flat() : []).map((type) => {
    if (type === 'string') return shape.format ?? type;
    if (type !== 'array') return type;
    const types = item && positionsOf(shape).length === 0 ? inner(item) : [];
    return types.length > 1 ? `list of (${types.join(' or ')})` : ['list', ...types].join(' of ');
  });
  if (!own) words.push(...(shape.choices.length > 0 ? shape.choices.flatMap(inner) : ['any JSON']));
  return [...new Set([...words, ...(shape.nullable ? ['null'] : [])])];
}

export const typeOf = (root: object, shape: Shape) => typesOf(root, shape, 0).join(' or ') || 'never given';
